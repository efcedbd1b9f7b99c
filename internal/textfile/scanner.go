// Package textfile reads the lines of a file, however it was encoded and compressed.
package textfile

import (
	"bufio"
	"bytes"
	"cmp"
	"io"

	"golang.org/x/text/transform"
)

// MaxLineLength is the most bytes that a line of input may have.
const MaxLineLength = 4 << 20

// A Scanner splits text into lines, which end in LF, CRLF or CR. It never waits
// for input past the end of the line that it returns.
type Scanner struct {
	blocks   *bufio.Scanner // of whole lines, since a call of it for each short line is slow
	block    []byte         // what is left of the last one
	searched int            // bytes of the next block that hold no line end

	number  int
	afterCR bool
	err     error
}

// NewScanner reads nothing yet. Text past maxSize bytes is [ErrTooLarge], unless that is 0.
func NewScanner(r io.Reader, maxSize int64) *Scanner {
	s := new(Scanner)
	s.blocks = bufio.NewScanner(transform.NewReader(&content{file: r, maxSize: maxSize}, new(decoder)))
	s.blocks.Buffer(nil, MaxLineLength+1)
	s.blocks.Split(s.wholeLines)
	return s
}

// Err says why Scan returned no line: io.EOF, a [ContentError], or the failure of the source.
func (s *Scanner) Err() error { return s.err }

// Number is that of the last line, from 1.
func (s *Scanner) Number() int { return s.number }

// Refuse ends the text at the last line, with a [ContentError].
func (s *Scanner) Refuse(cause error) {
	s.block = nil
	s.err = ContentError{cause}
}

// Scan returns the next line, which is valid until the next call.
func (s *Scanner) Scan() (text []byte, classes Class, ok bool) {
	for len(s.block) > 0 || s.nextBlock() {
		var lineEnd byte
		text, classes, lineEnd = s.cutLine()
		if classes&classNUL != 0 {
			text = dropNULs(text)
			classes = ClassOf(text)
		}
		restOfCRLF := s.afterCR && lineEnd == '\n'
		s.afterCR = lineEnd == '\r'
		if len(text) > 0 || lineEnd != 0 && !restOfCRLF {
			s.number++
			return text, classes, true
		}
	}
	return nil, 0, false
}

// cutLine takes a line off the block. The line end is 0 if there is none.
func (s *Scanner) cutLine() (text []byte, classes Class, lineEnd byte) {
	block := s.block
	for i, c := range block {
		if byteClasses[c] == classLineEnd {
			s.block = block[i+1:]
			return block[:i], classes, c
		}
		classes |= byteClasses[c]
	}
	s.block = nil
	return block, classes, 0
}

// dropNULs removes padding, and the zeros that UTF-16 and UTF-32 put between
// characters. A longer run inside a line stays: it is a hole in a damaged file,
// and closing it could join two boards into one.
func dropNULs(text []byte) []byte {
	text = bytes.Trim(text, "\x00")
	if bytes.IndexByte(text, 0) < 0 || bytes.Contains(text, []byte("\x00\x00\x00\x00")) {
		return text
	}
	return bytes.ReplaceAll(text, []byte{0}, nil)
}

func (s *Scanner) nextBlock() bool {
	if s.err != nil {
		return false
	}
	if !s.blocks.Scan() {
		s.err = cmp.Or(s.blocks.Err(), io.EOF)
		return false
	}
	s.block = s.blocks.Bytes()
	return true
}

// wholeLines is a [bufio.SplitFunc]. It leaves out a last line that a failure cut short.
func (s *Scanner) wholeLines(data []byte, atEOF bool) (int, []byte, error) {
	if i := bytes.LastIndexAny(data[s.searched:], "\r\n"); i >= 0 {
		end := s.searched + i + 1
		s.searched = 0
		return end, data[:end], nil
	}
	s.searched = len(data)
	switch {
	case len(data) > MaxLineLength:
		s.number++
		if bytes.IndexByte(data, 0) >= 0 {
			return 0, nil, ContentError{ErrBinary}
		}
		return 0, nil, contentErrorf("the line is longer than the limit of %d MiB", MaxLineLength>>20)
	case atEOF && s.blocks.Err() == nil:
		return len(data), data, bufio.ErrFinalToken
	}
	return 0, nil, nil
}
