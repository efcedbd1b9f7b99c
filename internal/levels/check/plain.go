package check

import (
	"bufio"
	"cmp"
	"errors"
)

// plainLines are lines of ASCII text, as a judge takes them from a contestant.
// Nothing is unpacked or decoded.
type plainLines struct {
	lines  *bufio.Scanner
	number int
	err    error
}

func (p *plainLines) Scan() ([]byte, bool) {
	if p.err != nil || !p.lines.Scan() {
		return nil, false
	}
	line := p.lines.Bytes()
	for _, c := range line {
		if c > '~' || c < ' ' && c != '\t' {
			p.err = contentErrorf("the byte %#02x is not plain text (--exact)", c)
			return nil, false
		}
	}
	p.number++
	return line, true
}

func (p *plainLines) Number() int { return p.number }

func (p *plainLines) Err() error {
	if errors.Is(p.lines.Err(), bufio.ErrTooLong) {
		return contentErrorf("the line is longer than %d bytes (--exact)", bufio.MaxScanTokenSize)
	}
	return cmp.Or(p.err, p.lines.Err())
}
