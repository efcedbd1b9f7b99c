// Package textfile reads the lines of a text file, which may be compressed.
package textfile

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxLineLength is the most bytes that a line of input may have.
const MaxLineLength = 4 << 20

// maxControls is the most control characters that a line of text may have. One
// or two are stray bytes. Binary data, UTF-32 and UTF-16 with no mark have more.
const maxControls = 2

// fileEdges are what cat leaves between files: a byte-order mark, and the Ctrl-Z of DOS.
const fileEdges = "\ufeff\x1a"

// A Scanner splits UTF-8, or UTF-16 with its mark, into lines that end in LF,
// CRLF or CR. Bytes that are not UTF-8 pass unchanged. It never waits for input
// past the end of the line that it is asked for.
type Scanner struct {
	text    io.Reader
	readErr error // what text returned after the bytes in buffer

	buffer  []byte
	cut     int      // bytes of buffer that have been cut into lines
	afterCR bool     // the last of them is a CR, which an LF may complete
	lines   [][]byte // cut, and not yet skipped
	number  int
	err     error
}

// NewScanner reads nothing yet. Text past maxSize bytes is [ErrTooLarge], unless that is 0.
func NewScanner(r io.Reader, maxSize int64) *Scanner {
	return &Scanner{text: transform.NewReader(Unpack(r, maxSize), unicode.BOMOverride(transform.Nop))}
}

// Peek returns the line that is i ahead, and whether there is one. A line stays
// valid until the first Peek after it was skipped.
func (s *Scanner) Peek(i int) ([]byte, bool) {
	for i >= len(s.lines) {
		if s.err != nil {
			return nil, false
		}
		s.cutLine()
	}
	return s.lines[i], true
}

// Skip passes n lines, which have been peeked at.
func (s *Scanner) Skip(n int) {
	s.number += n
	s.lines = s.lines[:copy(s.lines, s.lines[n:])]
}

// SkipBytes passes the start of the next line, which has been peeked at.
func (s *Scanner) SkipBytes(n int) { s.lines[0] = bytes.TrimLeft(s.lines[0][n:], fileEdges) }

// Scan takes the next line, which is valid until the next Scan or Peek.
func (s *Scanner) Scan() ([]byte, bool) {
	line, ok := s.Peek(0)
	if ok {
		s.Skip(1)
	}
	return line, ok
}

// Buffered returns the text that has arrived after the last line, if that ended
// in LF and none is peeked at. It is valid until the next Peek.
func (s *Scanner) Buffered() []byte {
	if len(s.lines) > 0 || s.afterCR || s.err != nil {
		return nil
	}
	return s.buffer[s.cut:]
}

// SkipBuffered passes the start of that text, which is so many lines that end in LF.
func (s *Scanner) SkipBuffered(size, lines int) {
	s.cut += size
	s.number += lines
}

// Number is that of the last line that was taken or skipped, from 1.
func (s *Scanner) Number() int { return s.number }

// Err is nil until the lines have been found to end. It is then io.EOF, a
// [ContentError] about the line after the last, or the failure of the source.
func (s *Scanner) Err() error { return s.err }

// cutLine adds a line, or sets the error. It leaves out a last line that a failure cut short.
func (s *Scanner) cutLine() {
	length, controls := 0, 0
	for {
		rest := s.buffer[s.cut:]
		if s.afterCR && len(rest) > 0 {
			s.afterCR = false
			if rest[0] == '\n' {
				s.cut++
				continue
			}
		}
		for ; length < len(rest); length++ {
			switch c := rest[length]; {
			case c >= ' ':
			case c == '\n' || c == '\r':
				s.cut += length + 1
				s.afterCR = c == '\r'
				s.addLine(rest[:length:length], controls)
				return
			case c < '\t' || c > '\r' && c < '\x1a':
				controls++
			}
		}
		switch {
		case length > MaxLineLength || length > 0 && errors.Is(s.readErr, io.EOF):
			s.cut += length
			s.addLine(rest, controls)
			return
		case s.readErr != nil:
			s.err = s.readErr
			return
		}
		s.read()
	}
}

func (s *Scanner) addLine(line []byte, controls int) {
	switch {
	case s.number+len(s.lines) == 0 && foreignFormat(line) != "":
		s.err = contentErrorf("not plain text but %s", foreignFormat(line))
	case controls > maxControls, hasMisdecodedWalls(line):
		s.err = ContentError{ErrBinary}
	case len(line) > MaxLineLength:
		s.err = contentErrorf("the line is longer than the limit of %d MiB", MaxLineLength>>20)
	case len(line) > 0 && (line[0] == fileEdges[0] || line[0] == '\x1a' || line[len(line)-1] == '\x1a'):
		s.lines = append(s.lines, bytes.Trim(line, fileEdges))
	default:
		s.lines = append(s.lines, line)
	}
}

// hasMisdecodedWalls finds what "##" becomes when a file in UTF-8, or in the other byte order,
// was joined to one in UTF-16. Its boards would otherwise be skipped as a line of text.
func hasMisdecodedWalls(line []byte) bool {
	return len(line) > 0 && line[len(line)-1] >= utf8.RuneSelf &&
		(bytes.Contains(line, []byte("\u2323")) || bytes.Contains(line, []byte("\u2300\u2300")))
}

// read adds to the buffer. It reuses the memory of old lines unless some are still to be skipped.
func (s *Scanner) read() {
	const least = 4 << 10
	rest := s.buffer[s.cut:]
	if s.cut > 0 && len(s.lines) == 0 {
		rest = append(s.buffer[:0], rest...)
	}
	s.buffer = slices.Grow(rest, least)
	s.cut = 0
	n, err := s.text.Read(s.buffer[len(s.buffer):cap(s.buffer)])
	s.buffer = s.buffer[:len(s.buffer)+n]
	s.readErr = err
}
