// Package generate makes sets of boards that depend on nothing but the request.
//
// Candidate i is drawn from the seed and i alone, and candidates are kept or
// dropped in the order of i. So the number of cores, the kernel and the speed
// of the machine change only how soon the set is ready.
package generate

import (
	"bytes"
	"errors"
	"fmt"
	"math/bits"
	"strconv"

	"github.com/fangems/fangems/engine"
)

// A Range is the whole numbers from Min to Max.
type Range struct{ Min, Max int }

func (r Range) String() string {
	if r.Min == r.Max {
		return strconv.Itoa(r.Min)
	}
	return fmt.Sprintf("%d..%d", r.Min, r.Max)
}

// A Shape says what goes on a board. Each board takes its own number from each
// range, and a nil range is one that suits the board's size.
type Shape struct {
	Height, Width                Range // border included
	Walls, Gems, Colours, Flyers *Range
}

const (
	maxColours    = 3
	gemsPerColour = 2 // at the least, since a lone gem can never vanish
)

func least(r *Range, otherwise int) int {
	if r == nil {
		return otherwise
	}
	return r.Min
}

func (s Shape) leastGems() int { return max(least(s.Gems, 0), gemsPerColour*least(s.Colours, 1)) }

// Validate fails if no board can have the shape.
func (s Shape) Validate() error {
	area := (s.Height.Min - 2) * (s.Width.Min - 2)
	gems := s.leastGems()
	colours := maxColours
	if s.Colours != nil {
		colours = s.Colours.Max
	}
	need := gems + least(s.Walls, 0) + least(s.Flyers, 0)
	switch {
	case s.Height.Min < 3 || s.Width.Min < 3:
		return errors.New("--size includes the border, so each side is at least 3")
	case min(s.Height.Max, s.Width.Max) > engine.MaxShortSide || max(s.Height.Max, s.Width.Max) > engine.MaxLongSide:
		return fmt.Errorf("--size is at most %dx%d, either way round", engine.MaxShortSide, engine.MaxLongSide)
	case least(s.Colours, 1) < 1 || colours > maxColours:
		return fmt.Errorf("--colours is from 1 to %d", maxColours)
	case s.Gems != nil && s.Gems.Max < gems:
		return fmt.Errorf("--gems must allow at least %d: each colour needs %d, since a lone gem can never vanish", gems, gemsPerColour)
	case need > area:
		return fmt.Errorf("the walls, gems and flyers need %d squares, and size %dx%d has %d inside its border", need, s.Height.Min, s.Width.Min, area)
	case colours == 1 && gems > (area+1)/2:
		return fmt.Errorf("%d gems of one colour cannot fit in size %dx%d without touching", gems, s.Height.Min, s.Width.Min)
	}
	return nil
}

// ranges fills in those that were left to suit a board with so many inner squares.
func (s Shape) ranges(area int) (walls, gems, colours, flyers Range) {
	or := func(r *Range, usual Range) Range {
		if r == nil {
			return usual
		}
		return *r
	}
	return or(s.Walls, Range{area / 10, max(area/4, 2)}), or(s.Gems, Range{max(area/9, 2), max(area/4, 4)}),
		or(s.Colours, Range{1, maxColours}), or(s.Flyers, Range{0, max(area/18, 1)})
}

// A splitMix is the SplitMix64 generator. It is written out here because every
// set ever made depends on its exact numbers.
type splitMix uint64

func (s *splitMix) next() uint64 {
	*s += 0x9e3779b97f4a7c15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func (s *splitMix) below(n int) int {
	high, _ := bits.Mul64(s.next(), uint64(n))
	return int(high)
}

// pick draws from as much of r as lies between low and high.
func (s *splitMix) pick(r Range, low, high int) int {
	from, to := min(max(r.Min, low), high), min(max(r.Max, low), high)
	return from + s.below(to-from+1)
}

// draw makes one candidate. It fails if some gem finds no square where it
// touches none of its colour.
func (s Shape) draw(seed uint64, index int64) (engine.Board, bool) {
	random := splitMix(seed)
	random = splitMix(random.next() ^ uint64(index))
	random = splitMix(random.next())

	height := random.pick(s.Height, 0, s.Height.Max)
	width := random.pick(s.Width, 0, s.Width.Max)
	area := (height - 2) * (width - 2)
	wallRange, gemRange, colourRange, flyerRange := s.ranges(area)
	gems := random.pick(gemRange, s.leastGems(), area-least(s.Walls, 0)-least(s.Flyers, 0))
	colours := random.pick(colourRange, 1, gems/gemsPerColour)
	walls := random.pick(wallRange, 0, area-gems-least(s.Flyers, 0))
	flyers := random.pick(flyerRange, 0, area-gems-walls)

	var squares [engine.MaxShortSide * engine.MaxLongSide]uint16
	free := squares[:0]
	cells := bytes.Repeat([]byte{engine.Wall}, height*width)
	for row := 1; row < height-1; row++ {
		for at := row*width + 1; at < (row+1)*width-1; at++ {
			cells[at] = engine.Floor
			free = append(free, uint16(at))
		}
	}
	place := func(piece byte, apart bool) bool {
		for untried := len(free); untried > 0; untried-- {
			i := random.below(untried)
			at := int(free[i])
			if apart && (cells[at-1] == piece || cells[at+1] == piece || cells[at-width] == piece || cells[at+width] == piece) {
				free[i], free[untried-1] = free[untried-1], free[i]
				continue
			}
			cells[at] = piece
			free[i] = free[len(free)-1]
			free = free[:len(free)-1]
			return true
		}
		return false
	}
	for i := range gems {
		colour := i / gemsPerColour
		if colour >= colours {
			colour = random.below(colours)
		}
		placed := place(byte('1'+colour), true)
		if !placed {
			return engine.Board{}, false
		}
	}
	for range walls {
		place(engine.Wall, false)
	}
	for range flyers {
		place(engine.Flyer, false)
	}

	text := string(cells)
	rows := make([]string, 0, engine.MaxLongSide)
	for row := range height {
		rows = append(rows, text[row*width:][:width])
	}
	board, err := engine.NewBoard(rows...)
	return board, err == nil
}
