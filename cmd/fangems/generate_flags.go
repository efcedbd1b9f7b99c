package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/fangems/fangems/internal/levels/generate"
)

// A span is a flag that takes a number, or a range such as 4..8. It is nil until set.
type span struct{ *generate.Range }

func (s *span) Type() string { return "A..B" }

func (s *span) String() string {
	if s.Range == nil {
		return ""
	}
	return s.Range.String()
}

func (s *span) Set(text string) error {
	r, err := parseRange(text)
	if err == nil {
		s.Range = &r
	}
	return err
}

func parseRange(text string) (generate.Range, error) { return parseRangeOf(text, 16) }

// parseRangeOf reads numbers of at most so many bits.
func parseRangeOf(text string, bits int) (generate.Range, error) {
	from, to, isRange := strings.Cut(text, "..")
	if !isRange {
		to = from
	}
	low, lowErr := strconv.ParseUint(strings.TrimSpace(from), 10, bits)
	high, highErr := strconv.ParseUint(strings.TrimSpace(to), 10, bits)
	if errors.Is(lowErr, strconv.ErrRange) || errors.Is(highErr, strconv.ErrRange) {
		return generate.Range{}, fmt.Errorf("want numbers of at most %d", uint64(1)<<bits-1)
	}
	if lowErr != nil || highErr != nil || low > high {
		return generate.Range{}, errors.New("want a whole number such as 6, or a rising range such as 4..8")
	}
	return generate.Range{Min: int(low), Max: int(high)}, nil
}

// A boardSize is a flag such as 8x10 or 6..9x6..12.
type boardSize struct{ height, width generate.Range }

func (b *boardSize) Type() string   { return "HxW" }
func (b *boardSize) String() string { return b.height.String() + "x" + b.width.String() }

func (b *boardSize) Set(text string) error {
	rows, columns, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(text), "×", "x"), "x")
	height, heightErr := parseRange(rows)
	width, widthErr := parseRange(columns)
	if heightErr != nil || widthErr != nil {
		return errors.New("want a height and a width, such as 8x10 or 6..9x6..12")
	}
	*b = boardSize{height, width}
	return nil
}
