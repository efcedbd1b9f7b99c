package small

import (
	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/puzzle"
)

// A board has at most 8 × 8 squares inside its border. Any set of them is
// one word, with a byte for each row and the top left square in the lowest bit.
type board struct {
	floor uint64   // the squares that some gem can reach
	rooms []uint64 // the same, room by room
	start kernel.SmallState
}

const side = 8

// squareSets has a byte for each of floor, pieces, low and high.
var squareSets = [256]uint32{' ': 0x00000001, '@': 0x00000101, '1': 0x00010101, '2': 0x01000101, '3': 0x01010101}

// Fits reports whether a board is small.
func Fits(b puzzle.Grid) bool { return b.Width <= side+2 && len(b.Cells) <= (side+2)*b.Width }

// reset reads a board that is small.
func (s *board) reset(b puzzle.Grid) {
	var floor, pieces, low, high uint64
	for row := b.Height() - 2; row > 0; row-- {
		cells := b.Cells[row*b.Width+1:][:b.Width-2]
		var sets uint32
		for column := len(cells) - 1; column >= 0; column-- {
			sets = sets<<1 | squareSets[cells[column]]
		}
		floor = floor<<8 | uint64(sets&0xff)
		pieces = pieces<<8 | uint64(sets>>8&0xff)
		low = low<<8 | uint64(sets>>16&0xff)
		high = high<<8 | uint64(sets>>24)
	}

	s.floor = 0
	s.rooms = s.rooms[:0]
	for gems := low | high; gems != 0; gems &^= s.floor {
		room := flood(gems&-gems, floor)
		s.rooms = append(s.rooms, room)
		s.floor |= room
	}
	s.start = kernel.SmallState{Pieces: pieces & s.floor, Low: low, High: high}
}

// flood returns the floor that is connected to some squares.
func flood(squares, floor uint64) uint64 {
	for {
		wider := floor & (squares | squares<<1&kernel.NotFirstColumn | squares>>1&kernel.NotLastColumn | squares<<8 | squares>>8)
		if wider == squares {
			return squares
		}
		squares = wider
	}
}

// hasLoneGem reports whether a gem is alone of its colour in its room, where it can never vanish.
func (s *board) hasLoneGem(state kernel.SmallState) bool {
	threes := state.Low & state.High
	lone := 0
	for _, room := range s.rooms {
		lone |= single(room&threes) | single(room&state.Low&^threes) | single(room&state.High&^threes)
	}
	return lone != 0
}

// single is 1 if a set has exactly one square, and otherwise 0.
func single(set uint64) int { return kernel.OneIf(set^(set-1) > set-1) }
