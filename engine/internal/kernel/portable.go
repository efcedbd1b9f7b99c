package kernel

import (
	"math"
	"slices"

	"github.com/fangems/fangems/engine/internal/puzzle"
)

// The portable kernel works on 64 lanes, with one word for a vector.
var portableKernel = Kernel{
	Name: "portable", Width: 1,
	Transpose: transposePortable, Slide: slidePortable, Touching: touchingPortable, LoneGems: loneGemsPortable, Hash: hashPortable,
	Gather: gatherPortable, Scatter: scatterPortable, PlaySmall: playSmallPortable,
}

// gatherPortable copies each link's state into its lane of some rows, which lie stride apart.
func gatherPortable(rows []uint64, stride int, states []uint64, links []puzzle.Link, words int) {
	if len(links) == 0 {
		return
	}
	for w := range words {
		row := rows[w*stride:][:len(links)]
		column := states[w:]
		for lane, l := range links {
			row[lane] = column[int(l.State())*words]
		}
	}
}

// scatterPortable copies some lanes of the rows into consecutive states.
func scatterPortable(states, rows []uint64, stride int, lanes []uint16, words int) {
	if len(lanes) == 0 {
		return
	}
	for w := range words {
		row := rows[w*stride:]
		column := states[w:]
		for i, lane := range lanes {
			column[i*words] = row[lane]
		}
	}
}

// transposePortable turns each row from a word a lane into a vector a bit, or back.
// Only the first few eighths of the lanes are in use. Up to a power of two the others are
// zero. The rest may hold anything while they are words, and are zero while they are bits.
func transposePortable(s *Workspace, words, eighths int, back bool) {
	for w := range words {
		row := (*[64]uint64)(s[RowsAt+w*RowStride:])
		if back {
			exchangeBytes(row)
			exchangeBits(row[:8*eighths])
		} else {
			clear(row[8*eighths:])
			exchangeBits(row[:8*eighths])
			exchangeBytes(row)
		}
	}
}

// exchangeBytes does the three stages of a 64 × 64 transposition that move whole bytes.
func exchangeBytes(row *[64]uint64) {
	for i := range 8 {
		a, e := exchange(row[i], row[i+32], 32)
		b, f := exchange(row[i+8], row[i+40], 32)
		c, g := exchange(row[i+16], row[i+48], 32)
		d, h := exchange(row[i+24], row[i+56], 32)
		a, c = exchange(a, c, 16)
		b, d = exchange(b, d, 16)
		row[i], row[i+8] = exchange(a, b, 8)
		row[i+16], row[i+24] = exchange(c, d, 8)
		e, g = exchange(e, g, 16)
		f, h = exchange(f, h, 16)
		row[i+32], row[i+40] = exchange(e, f, 8)
		row[i+48], row[i+56] = exchange(g, h, 8)
	}
}

// exchangeBits does the other three stages, each of which stays within an eighth of the row.
func exchangeBits(row []uint64) {
	for ; len(row) >= 8; row = row[8:] {
		a, e := exchange(row[0], row[4], 4)
		b, f := exchange(row[1], row[5], 4)
		c, g := exchange(row[2], row[6], 4)
		d, h := exchange(row[3], row[7], 4)
		a, c = exchange(a, c, 2)
		b, d = exchange(b, d, 2)
		row[0], row[1] = exchange(a, b, 1)
		row[2], row[3] = exchange(c, d, 1)
		e, g = exchange(e, g, 2)
		f, h = exchange(f, h, 2)
		row[4], row[5] = exchange(e, f, 1)
		row[6], row[7] = exchange(g, h, 1)
	}
}

// exchange swaps every other run of so many bits in b, from the lowest, with the runs between those in a.
// It is inlined, which makes its mask and its shifts constants.
func exchange(a, b uint64, run uint) (uint64, uint64) {
	differ := (a>>run ^ b) & (math.MaxUint64 / (1<<run + 1))
	return a ^ differ<<run, b ^ differ
}

// slidePortable removes the gems marked as gone in some lanes, and slides the other
// pieces to the front of their corridors. Unless everywhere is set, it skips
// the corridors where nothing is gone, since those are at rest already.
//
// It reads a corridor from the back and pushes each piece on a stack. The
// stack, from the top down, is then the corridor from the front.
func slidePortable(s *Workspace, lanes *Vector, corridors []uint16, everywhere bool) {
	type square struct{ occupied, low, high uint64 }
	var stack [puzzle.MaxCorridor + 1]square
	moving := lanes[0]
	for len(corridors) > 0 {
		var squares []uint16
		squares, corridors = nextGroup(corridors)
		if !everywhere {
			var gone uint64
			for _, at := range squares {
				gone |= s[at+goneAt]
			}
			if gone&moving == 0 {
				continue
			}
		}
		depth := 0
		for _, at := range slices.Backward(squares) {
			here := s[at] & moving
			if here == 0 {
				continue
			}
			push := here &^ s[at+goneAt]
			carry := square{push, s[at+1] & push, s[at+2] & push}
			s[at], s[at+1], s[at+2] = s[at]^here, s[at+1]&^here, s[at+2]&^here
			for k := range stack[:depth] {
				old := stack[k]
				stack[k] = square{old.occupied | carry.occupied, old.low&^push | carry.low, old.high&^push | carry.high}
				carry = square{old.occupied & push, old.low & push, old.high & push}
			}
			stack[depth] = carry
			if carry.occupied != 0 {
				depth++
			}
		}
		for k, at := range squares[:depth] {
			s[at] |= stack[k].occupied
			s[at+1] |= stack[k].low
			s[at+2] |= stack[k].high
		}
	}
}

// touchingPortable marks as gone every gem with a neighbour of its own colour,
// and sets lanes to those where gems touch along each axis. Each pair is a square and
// the square above it. They come in reading order, with a wall after each corridor.
func touchingPortable(s *Workspace, pairs []uint16, lanes *[2]Vector) {
	var leftLow, leftHigh, leftGone, anyAcross, anyDown uint64
	left := uint16(WallAt)
	for i := 1; i < len(pairs); i += 2 {
		at, above := pairs[i-1], pairs[i]
		low, high := s[at+1], s[at+2]
		if low|high == 0 {
			// So few lanes often have no gem on a square, above all at the back of a corridor.
			s[left+goneAt] = leftGone
			left = at
			leftLow, leftHigh, leftGone = 0, 0, 0
			continue
		}
		across := (low | high) &^ ((low ^ leftLow) | (high ^ leftHigh))
		down := (low | high) &^ ((low ^ s[above+1]) | (high ^ s[above+2]))
		s[left+goneAt] = leftGone | across
		s[above+goneAt] |= down
		left = at
		leftLow, leftHigh = low, high
		leftGone = across | down
		anyAcross |= across
		anyDown |= down
	}
	lanes[puzzle.Horizontal][0] = anyAcross
	lanes[puzzle.Vertical][0] = anyDown
}

// loneGemsPortable sets gems to the lanes that have any gem, and stranded to
// those where some gem is the only one of its colour in its group and in that
// group's neighbours. The neighbours are places of tallies, a list for each group.
func loneGemsPortable(s *Workspace, groups, neighbours []uint16, stranded, gems *Vector) {
	var all, lone uint64
	for tally := uint16(TalliesAt); len(groups) > 0; tally += TallyStride {
		var (
			squares             []uint16
			one1, one2, one3    uint64 // the lanes with a gem of each colour
			more1, more2, more3 uint64 // and those with several
		)
		squares, groups = nextGroup(groups)
		for _, at := range squares {
			low, high := s[at+1], s[at+2]
			if low|high == 0 {
				continue
			}
			gem3 := low & high
			gem1, gem2 := low^gem3, high^gem3
			more1, more2, more3 = more1|one1&gem1, more2|one2&gem2, more3|one3&gem3
			one1, one2, one3 = one1|gem1, one2|gem2, one3|gem3
		}
		s[tally], s[tally+1], s[tally+2] = one1, one2, one3
		s[tally+3], s[tally+4], s[tally+5] = one1^more1, one2^more2, one3^more3
		all |= one1 | one2 | one3
	}
	for tally := uint16(TalliesAt); len(neighbours) > 0; tally += TallyStride {
		var tallies []uint16
		tallies, neighbours = nextGroup(neighbours)
		lone1, lone2, lone3 := s[tally+3], s[tally+4], s[tally+5]
		for _, at := range tallies {
			lone1, lone2, lone3 = lone1&^s[at], lone2&^s[at+1], lone3&^s[at+2]
		}
		lone |= lone1 | lone2 | lone3
	}
	stranded[0] = lone
	gems[0] = all
}

// hashPortable hashes the lanes in use of untransposed rows, with a key for each row.
// This is the NH Hash: a sum of products of half words.
func hashPortable(s *Workspace, keys []uint64, eighths int) {
	hashes := s[HashesAt:][:8*eighths]
	clear(hashes)
	for w, key := range keys {
		for lane, word := range s[RowsAt+w*RowStride:][:len(hashes)] {
			word += key
			hashes[lane] += (word >> 32) * (word & 0xffffffff)
		}
	}
}

// nextGroup splits the first group, less its count, from a list.
func nextGroup(list []uint16) (group, rest []uint16) {
	end := 1 + int(list[0])
	return list[1:end], list[end:]
}
