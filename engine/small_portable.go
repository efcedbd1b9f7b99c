package engine

import "math/bits"

// playSmallPortable makes all four moves from each state, with their whole cascades.
func playSmallPortable(floor uint64, from []smallState, to *[smallBatch]smallMoves) {
	steps := [4]int{down: 8, left: -1, right: 1, up: -8}
	// The squares with floor ahead of them. None is at the edge, so a rotation serves as a shift.
	open := [4]uint64{
		down:  floor & (floor >> 8),
		left:  floor & (floor << 1) & notFirstColumn,
		right: floor & (floor >> 1) & notLastColumn,
		up:    floor & (floor << 8),
	}
	for i, start := range from {
		played := &to[i]
		played.vanished = 0
		for move, step := range steps {
			s := start
			for {
				s = slideSmall(s, open[move], step)
				threes := s.low & s.high
				gone := touchingSmall(threes) | touchingSmall(s.low^threes) | touchingSmall(s.high^threes)
				if gone == 0 {
					break
				}
				s = smallState{s.pieces &^ gone, s.low &^ gone, s.high &^ gone}
				played.vanished |= 1 << move
			}
			played.pieces[move] = s.pieces
			played.low[move] = s.low
			played.high[move] = s.high
		}
	}
}

// slideSmall moves each piece that has an empty square ahead by one step, until none has.
func slideSmall(s smallState, open uint64, step int) smallState {
	for {
		moving := s.pieces & open &^ bits.RotateLeft64(s.pieces, -step)
		if moving == 0 {
			return s
		}
		s.pieces = s.pieces&^moving | bits.RotateLeft64(moving, step)
		s.low = s.low&^moving | bits.RotateLeft64(s.low&moving, step)
		s.high = s.high&^moving | bits.RotateLeft64(s.high&moving, step)
	}
}

// touchingSmall returns those gems of one colour that have a neighbour among them.
func touchingSmall(gems uint64) uint64 {
	across := gems & (gems >> 1) & notLastColumn
	down := gems & (gems >> 8)
	return across | across<<1 | down | down<<8
}
