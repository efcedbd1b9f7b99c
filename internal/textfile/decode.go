package textfile

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// An encoding is how one file stores its text.
type encoding struct {
	unit    int // bytes for a character of ASCII
	order   binary.ByteOrder
	decoder transform.Transformer
}

// encodingOf decodes with [unicode.BOMOverride], unless the zeros among the
// first four bytes show what that does not know: UTF-32, or UTF-16 with no mark.
// Single bytes pass unchanged, even if they are not UTF-8.
func encodingOf(src []byte) encoding {
	head := [4]byte{1, 1, 1, 1}
	copy(head[:], src)
	markLE, markBE := string(head[:2]) == "\xff\xfe", string(head[:2]) == "\xfe\xff"
	switch {
	case head[0] != 0 && head[2]|head[3] == 0 && (head[1] == 0 || markLE):
		return encoding{4, binary.LittleEndian, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewDecoder()}
	case head[0]|head[1] == 0 && (head[2] == 0 || head[2] == 0xfe):
		return encoding{4, binary.BigEndian, utf32.UTF32(utf32.BigEndian, utf32.UseBOM).NewDecoder()}
	case markLE || head[1]|head[3] == 0:
		return encoding{2, binary.LittleEndian, unicode.BOMOverride(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder())}
	case markBE || head[0]|head[2] == 0:
		return encoding{2, binary.BigEndian, unicode.BOMOverride(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder())}
	}
	return encoding{1, nil, unicode.BOMOverride(transform.Nop)}
}

// fileEnd returns how much of src is surely in this encoding, and whether a file in another starts there.
func (e encoding) fileEnd(src []byte) (end int, joined bool) {
	const maxHeldBack = 1024 // well within the buffer of a transform.Reader
	if e.unit == 1 {
		return nextMark(src)
	}
	for i := 0; i+e.unit <= len(src); i += e.unit {
		c := uint32(e.order.Uint16(src[i:]))
		if e.unit == 4 {
			c = e.order.Uint32(src[i:])
		}
		switch {
		case c == 0xfffe || c > utf8.MaxRune: // a mark in the other order, or no character
			return i, true
		case c == '#'<<8|'#': // two walls in single bytes, whose file began after the last zero
			return end, true
		case c <= 0xff || c == 0xfeff:
			end = i + e.unit
		default:
			end = max(end, i-maxHeldBack)
		}
	}
	return end, false
}

// nextMark finds a mark of UTF-16 among single bytes. It stops before what may be half of one.
func nextMark(src []byte) (end int, found bool) {
	end = len(src)
	for _, mark := range [...]string{"\xff\xfe", "\xfe\xff"} {
		if i := bytes.Index(src, []byte(mark)); i >= 0 && i < end {
			end, found = i, true
		}
	}
	if !found && end > 0 && src[end-1] >= 0xfe {
		end--
	}
	return end, found
}

// A decoder turns files that cat has joined into UTF-8. Where the encoding
// changes, it starts a line with U+FEFF.
type decoder struct {
	transform.NopResetter

	file    encoding // zero before a file's first byte
	midLine bool
}

func (d *decoder) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	const newFile = "\n\ufeff"
	if d.file.unit == 0 {
		if len(src) < 4 && !atEOF {
			return 0, 0, transform.ErrShortSrc
		}
		d.file = encodingOf(src)
	}
	end, joined := d.file.fileEnd(src)
	last := atEOF && !joined
	if last {
		end = len(src) - len(src)%d.file.unit // without a stray line end or Ctrl-Z in a single byte
	}
	written, read, err = d.file.decoder.Transform(dst[:len(dst)-len(newFile)], src[:end], atEOF || joined)
	if text := bytes.TrimRight(dst[:written], "\x00"); len(text) > 0 {
		d.midLine = byteClasses[text[len(text)-1]] != classLineEnd
	}
	switch {
	case err != nil:
		return written, read, err
	case last || read == len(src):
		return written, len(src), nil
	case !joined:
		return written, read, transform.ErrShortSrc
	case d.midLine:
		written += copy(dst[written:], newFile)
	default:
		written += copy(dst[written:], newFile[1:])
	}
	d.file, d.midLine = encoding{}, false
	return written, read, transform.ErrShortDst // to be called again before more is read
}
