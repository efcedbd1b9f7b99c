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

// fileEnd returns how much of src is surely in this wide encoding, and whether a file in another starts there.
func (e encoding) fileEnd(src []byte) (end int, joined bool) {
	const maxHeldBack = 1024 // well within the buffer of a transform.Reader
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

// nextWideLine finds a line among single bytes that starts as ASCII does in UTF-16 or
// UTF-32. It stops before what may be one. The byte before src is previous.
func nextWideLine(src []byte, previous byte) (end int, found bool) {
	startsLine := func(i int) bool {
		before := previous
		if i > 0 {
			before = src[i-1]
		}
		return byteClasses[before] == classLineEnd && byteClasses[src[i]] != classLineEnd
	}
	start := len(src) - 1
	if zero := bytes.IndexByte(src, 0); zero >= 0 {
		start = zero - 1
	}
	for i := max(start, 0); i < len(src); i++ {
		head := src[i:min(i+4, len(src))]
		if !startsLine(i) || len(head) > 1 && head[0] != 0 && head[1] != 0 {
			continue
		}
		if len(head) < 4 {
			return i, false
		}
		if unit := encodingOf(head).unit; unit > 1 && bytes.Count(head, []byte{0}) == 4-4/unit {
			return i, true
		}
	}
	return len(src), false
}

// A decoder turns files that cat has joined into UTF-8. Where the encoding
// changes, it starts a line with U+FEFF.
type decoder struct {
	transform.NopResetter

	file    encoding // zero before a file's first byte
	midLine bool

	// Of the file so far, if it is in single bytes:
	size     int
	previous byte
	sawWalls bool
}

func (d *decoder) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	const newFile = "\n\ufeff"
	if d.file.unit == 0 {
		if len(src) < 4 && !atEOF {
			return 0, 0, transform.ErrShortSrc
		}
		d.file = encodingOf(src)
	}
	end, joined := d.fileEnd(src)
	last := atEOF && !joined
	if last {
		end = len(src) - len(src)%d.file.unit // without a stray line end or Ctrl-Z in a single byte
	}
	written, read, err = d.file.decoder.Transform(dst[:len(dst)-len(newFile)], src[:end], atEOF || joined)
	d.note(src[:read])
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
	read += d.restOfLineEnd(src[read:])
	*d = decoder{}
	return written, read, transform.ErrShortDst // to be called again before more is read
}

func (d *decoder) fileEnd(src []byte) (end int, joined bool) {
	if d.file.unit > 1 {
		return d.file.fileEnd(src)
	}
	end, joined = nextMark(src)
	if wide, found := nextWideLine(src, d.previous); wide < end {
		return wide, found
	}
	return end, joined
}

func (d *decoder) note(read []byte) {
	if len(read) > 0 {
		d.size += len(read)
		d.previous = read[len(read)-1]
		d.sawWalls = d.sawWalls || bytes.IndexByte(read, '#') >= 0
	}
}

// restOfLineEnd counts the zeros that are left of a little-endian line end, when
// what was taken for single bytes was only a title in the same encoding as next.
func (d *decoder) restOfLineEnd(next []byte) int {
	if d.file.unit > 1 || d.sawWalls || next[0] != 0 {
		return 0
	}
	unit := encodingOf(next).unit
	return (unit - d.size%unit) % unit
}
