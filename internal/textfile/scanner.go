// Package textfile reads the lines of a file, however it was encoded and compressed.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"
)

// MaxLineLength is the most bytes that a line of input may have.
const MaxLineLength = 4 << 20

// The buffer starts small, for an input of one board, and grows while reads fill it.
const (
	firstBufferSize = 2 << 10
	bufferSize      = 64 << 10
)

// An encoding is UTF-16 or UTF-32. The zero encoding is any that has ASCII in single bytes.
type encoding struct {
	unit      int
	bigEndian bool
}

// A Scanner splits text into lines, which end in LF, CRLF or CR. The encoding
// may change at any line, as it does where files were joined. It never reads
// past the end of the line that it returns.
type Scanner struct {
	source     io.Reader
	buffer     []byte
	start, end int
	err        error // of the source, or a limit that was passed

	size, maxSize int64

	encoding encoding
	mustStay bool // the next line is in single bytes, whatever it looks like
	afterCR  bool
	decoded  []byte
	number   int
	oddity   string
}

// NewScanner reads nothing yet. Text past maxSize bytes is [ErrTooLarge], unless that is 0.
func NewScanner(r io.Reader, maxSize int64) *Scanner { return &Scanner{source: r, maxSize: maxSize} }

// Err says why Scan returned no line: io.EOF, a [ContentError], or the failure of the source.
func (s *Scanner) Err() error { return s.err }

// Number is that of the last line, from 1.
func (s *Scanner) Number() int { return s.number }

// Oddity is the first way in which the text was not single bytes with LF line ends, or "".
func (s *Scanner) Oddity() string { return s.oddity }

// Scan returns the next line, which is valid until the next call.
func (s *Scanner) Scan() (text []byte, classes Class, ok bool) {
	if s.buffer == nil {
		s.buffer = make([]byte, firstBufferSize)
		if s.source, s.err = unpack(s.source); s.err == nil {
			s.detect()
		}
	}
	for {
		var again bool
		if s.encoding.unit == 0 {
			text, classes, again = s.scanBytes()
		} else {
			text, again = s.scanWide()
			classes = Other
		}
		if !again {
			if text != nil {
				s.number++
			}
			return text, classes, text != nil
		}
	}
}

// scanBytes returns nil at the end, and asks to run again after a change of encoding.
func (s *Scanner) scanBytes() (text []byte, classes Class, again bool) {
	if s.afterCR && s.have(1) && s.buffer[s.start] == '\n' {
		s.start++
	}
	s.afterCR = false
	for n := 0; ; {
		data := s.buffer[s.start:s.end]
		for ; n < len(data) && byteClasses[data[n]] < classLineEnd; n++ {
			classes |= byteClasses[data[n]]
		}
		switch {
		case n > MaxLineLength:
			s.refuseLine(data)
			return nil, 0, false
		case n == len(data):
			if s.have(n + 1) {
				continue
			}
			if n == 0 || !errors.Is(s.err, io.EOF) {
				return nil, 0, false
			}
			return s.take(n, 0), classes, false
		case byteClasses[data[n]] == classLineEnd:
			if s.afterCR = data[n] == '\r'; s.afterCR {
				s.note("its lines end in CR or CRLF")
			}
			return s.take(n, 1), classes, false
		case n <= 1 && !s.mustStay && s.detect():
			return nil, 0, true
		case n > 0 && s.markAt(n).unit != 0:
			return s.take(n, 0), classes, false
		}
		classes |= Other
		n++
	}
}

func (s *Scanner) take(length, lineEnd int) []byte {
	text := s.buffer[s.start : s.start+length]
	s.start, s.mustStay = s.start+length+lineEnd, false
	return text
}

func (s *Scanner) scanWide() (text []byte, again bool) {
	if s.afterCR && s.have(s.encoding.unit) && s.unitAt(0) == '\n' {
		s.start += s.encoding.unit
	}
	s.afterCR = false
	if mark := s.markAt(0); mark.unit != 0 {
		s.encoding = mark
	}
	if s.decoded == nil {
		s.decoded = make([]byte, 0, 256)
	}
	text = s.decoded[:0]
	var sure, sureText int // the ends of the last character that was certainly in this encoding
	for at, unit := 0, s.encoding.unit; ; {
		if !s.have(at + unit) {
			if s.start = s.end; len(text) == 0 || !errors.Is(s.err, io.EOF) {
				return nil, false
			}
			return text, false
		}
		c := s.unitAt(at)
		at += unit
		if unit == 2 && utf16.IsSurrogate(c) && s.have(at+unit) && utf16.IsSurrogate(s.unitAt(at)) {
			c, at = utf16.DecodeRune(c, s.unitAt(at)), at+unit
		}
		switch {
		case c == '\n' || c == '\r':
			s.start, s.afterCR, s.decoded = s.start+at, c == '\r', text
			return text, false
		case c == '#'<<8|'#' || c == 0xfffe || uint32(c) > utf8.MaxRune:
			// Two walls in single bytes, or a mark in the other order: another file starts here.
			s.start, s.encoding, s.mustStay = s.start+sure, encoding{}, sure == 0 && s.markAt(0).unit == 0
			return text[:sureText], sureText == 0
		case len(text) >= MaxLineLength:
			s.refuseLine(text)
			return nil, false
		}
		if text = utf8.AppendRune(text, c); c < utf8.RuneSelf || c == 0xfeff {
			sure, sureText = at, len(text)
		}
	}
}

func (s *Scanner) unitAt(at int) (c rune) {
	for i := range s.encoding.unit {
		if !s.encoding.bigEndian {
			i = s.encoding.unit - 1 - i
		}
		c = c<<8 | rune(s.buffer[s.start+at+i])
	}
	return c
}

// markAt reads a byte-order mark.
func (s *Scanner) markAt(at int) encoding {
	if !s.have(at+2) || (s.buffer[s.start+at] != 0 && s.buffer[s.start+at] < 0xfe) {
		return encoding{}
	}
	s.have(at + 4)
	switch head := s.buffer[s.start+at : s.end]; {
	case bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")):
		return encoding{unit: 4}
	case bytes.HasPrefix(head, []byte("\x00\x00\xfe\xff")):
		return encoding{unit: 4, bigEndian: true}
	case bytes.HasPrefix(head, []byte("\xff\xfe")):
		return encoding{unit: 2}
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		return encoding{unit: 2, bigEndian: true}
	}
	return encoding{}
}

// detect takes up the wide encoding that the line starts in, if any: by its
// mark, or by where the zeros lie.
func (s *Scanner) detect() bool {
	if s.encoding = s.markAt(0); s.encoding.unit == 0 && s.have(4) {
		zeros := 0
		for _, c := range s.buffer[s.start : s.start+4] {
			if zeros <<= 1; c == 0 {
				zeros++
			}
		}
		s.encoding = [16]encoding{0b0101: {2, false}, 0b1010: {2, true}, 0b0111: {4, false}, 0b1110: {4, true}}[zeros]
	}
	if s.encoding.unit != 0 {
		s.note("it is in UTF-16 or UTF-32")
	}
	return s.encoding.unit != 0
}

// have reads until n bytes are unread, and reports whether they are.
func (s *Scanner) have(n int) bool {
	for idle := 0; s.end-s.start < n && s.err == nil; {
		filled := s.end == len(s.buffer)
		if s.start > 0 {
			s.start, s.end = 0, copy(s.buffer, s.buffer[s.start:s.end])
		}
		if s.end == len(s.buffer) || filled && len(s.buffer) < bufferSize {
			s.buffer = append(s.buffer, make([]byte, len(s.buffer))...)
		}
		var read int
		read, s.err = s.source.Read(s.buffer[s.end:])
		if s.size += int64(read); s.maxSize > 0 && s.size > s.maxSize {
			read, s.err = read-int(s.size-s.maxSize), contentErrorf("%w: the limit is %d bytes of text", ErrTooLarge, s.maxSize)
		}
		if s.end += read; read > 0 {
			idle = 0
		} else if idle++; idle == 100 && s.err == nil {
			s.err = io.ErrNoProgress
		}
	}
	return s.end-s.start >= n
}

func (s *Scanner) note(oddity string) {
	if s.oddity == "" {
		s.oddity = oddity
	}
}

func (s *Scanner) refuseLine(text []byte) {
	if s.number++; bytes.IndexByte(text, 0) >= 0 {
		s.Refuse(ErrBinary)
	} else {
		s.Refuse(fmt.Errorf("the line is longer than the limit of %d MiB", MaxLineLength>>20))
	}
}

// Refuse ends the text at the last line, with a [ContentError].
func (s *Scanner) Refuse(cause error) { s.start, s.end, s.err = 0, 0, ContentError{cause} }
