package kernel

import (
	"math/bits"

	"github.com/fangems/fangems/engine/internal/puzzle"
)

// playSmallPortable makes all four moves from each state, with their whole cascades.
func playSmallPortable(floor uint64, from []SmallState, to *[SmallBatch]SmallMoves) {
	steps := [4]int{puzzle.Down: 8, puzzle.Left: -1, puzzle.Right: 1, puzzle.Up: -8}
	// The squares with floor ahead of them. None is at the edge, so a rotation serves as a shift.
	open := [4]uint64{
		puzzle.Down:  floor & (floor >> 8),
		puzzle.Left:  floor & (floor << 1) & NotFirstColumn,
		puzzle.Right: floor & (floor >> 1) & NotLastColumn,
		puzzle.Up:    floor & (floor << 8),
	}
	for i, start := range from {
		played := &to[i]
		played.Vanished = 0
		for move, step := range steps {
			s := start
			for {
				s = slideSmall(s, open[move], step)
				threes := s.Low & s.High
				gone := touchingSmall(threes) | touchingSmall(s.Low^threes) | touchingSmall(s.High^threes)
				if gone == 0 {
					break
				}
				s = SmallState{s.Pieces &^ gone, s.Low &^ gone, s.High &^ gone}
				played.Vanished |= 1 << move
			}
			played.Pieces[move] = s.Pieces
			played.Low[move] = s.Low
			played.High[move] = s.High
		}
	}
}

// slideSmall moves each piece that has an empty square ahead by one step, until none has.
func slideSmall(s SmallState, open uint64, step int) SmallState {
	for {
		moving := s.Pieces & open &^ bits.RotateLeft64(s.Pieces, -step)
		if moving == 0 {
			return s
		}
		s.Pieces = s.Pieces&^moving | bits.RotateLeft64(moving, step)
		s.Low = s.Low&^moving | bits.RotateLeft64(s.Low&moving, step)
		s.High = s.High&^moving | bits.RotateLeft64(s.High&moving, step)
	}
}

// touchingSmall returns those gems of one colour that have a neighbour among them.
func touchingSmall(gems uint64) uint64 {
	across := gems & (gems >> 1) & NotLastColumn
	down := gems & (gems >> 8)
	return across | across<<1 | down | down<<8
}
