package engine

import "slices"

// The portable kernel works on 64 lanes, with one word for a vector.
var portableKernel = kernel{
	name: "portable", width: 1,
	transpose: transposePortable, slide: slidePortable, touching: touchingPortable, loneGems: loneGemsPortable, hash: hashPortable,
	gather: gatherPortable, scatter: scatterPortable, playSmall: playSmallPortable,
}

// gatherPortable copies each link's state into its lane of some rows, which lie stride apart.
func gatherPortable(rows []uint64, stride int, states []uint64, links []link, words int) {
	if len(links) == 0 {
		return
	}
	for w := range words {
		row := rows[w*stride:][:len(links)]
		column := states[w:]
		for lane, l := range links {
			row[lane] = column[int(l.state())*words]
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
func transposePortable(s *workspace, words int) {
	for w := range words {
		row := (*[64]uint64)(s[rowsAt+w*rowStride:])
		for i := range 16 {
			exchange4(row, i, 16, 0x0000ffff0000ffff, 0x00000000ffffffff)
		}
		for i := range 16 {
			exchange4(row, i&3|i&12<<2, 4, 0x0f0f0f0f0f0f0f0f, 0x00ff00ff00ff00ff)
		}
		for i := range 16 {
			exchange4(row, i<<2, 1, 0x5555555555555555, 0x3333333333333333)
		}
	}
}

// exchange4 does two of the six stages of a 64 × 64 transposition on four words.
func exchange4(row *[64]uint64, i, step int, near, far uint64) {
	a, b, c, d := row[i&63], row[(i+step)&63], row[(i+2*step)&63], row[(i+3*step)&63]
	t, u := (a>>(2*step)^c)&far, (b>>(2*step)^d)&far
	a, b, c, d = a^t<<(2*step), b^u<<(2*step), c^t, d^u
	t, u = (a>>step^b)&near, (c>>step^d)&near
	row[i&63], row[(i+step)&63], row[(i+2*step)&63], row[(i+3*step)&63] = a^t<<step, b^t, c^u<<step, d^u
}

// slidePortable removes the gems marked as gone in some lanes, and slides the other
// pieces to the front of their corridors. Unless everywhere is set, it skips
// the corridors where nothing is gone, since those are at rest already.
//
// It reads a corridor from the back and pushes each piece on a stack. The
// stack, from the top down, is then the corridor from the front.
func slidePortable(s *workspace, lanes *vector, corridors []uint16, everywhere bool) {
	type slot struct{ occupied, low, high uint64 }
	var stack [maxCorridor + 1]slot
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
			carry := slot{push, s[at+1] & push, s[at+2] & push}
			s[at], s[at+1], s[at+2] = s[at]^here, s[at+1]&^here, s[at+2]&^here
			for k := range stack[:depth] {
				old := stack[k]
				stack[k] = slot{old.occupied | carry.occupied, old.low&^push | carry.low, old.high&^push | carry.high}
				carry = slot{old.occupied & push, old.low & push, old.high & push}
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
// and sets lanes to those that have any. Each pair is a square and the square
// above it. They come in reading order, with a wall after each corridor.
func touchingPortable(s *workspace, pairs []uint16, lanes *vector) {
	var leftLow, leftHigh, leftGone, all uint64
	left := uint16(wallAt)
	for i := 1; i < len(pairs); i += 2 {
		at, above := pairs[i-1], pairs[i]
		low, high := s[at+1], s[at+2]
		across := (low | high) &^ ((low ^ leftLow) | (high ^ leftHigh))
		down := (low | high) &^ ((low ^ s[above+1]) | (high ^ s[above+2]))
		s[left+goneAt] = leftGone | across
		s[above+goneAt] |= down
		left = at
		leftLow, leftHigh = low, high
		leftGone = across | down
		all |= leftGone
	}
	lanes[0] = all
}

// loneGemsPortable sets gems to the lanes that have any gem, and stranded to
// those where some gem is the only one of its colour in its group and in that
// group's neighbours. The neighbours are places of tallies, a list for each group.
func loneGemsPortable(s *workspace, groups, neighbours []uint16, stranded, gems *vector) {
	var all, lone uint64
	for tally := uint16(talliesAt); len(groups) > 0; tally += tallyStride {
		var (
			squares             []uint16
			one1, one2, one3    uint64 // the lanes with a gem of each colour
			more1, more2, more3 uint64 // and those with several
		)
		squares, groups = nextGroup(groups)
		for _, at := range squares {
			gem3 := s[at+1] & s[at+2]
			gem1, gem2 := s[at+1]^gem3, s[at+2]^gem3
			more1, more2, more3 = more1|one1&gem1, more2|one2&gem2, more3|one3&gem3
			one1, one2, one3 = one1|gem1, one2|gem2, one3|gem3
		}
		s[tally], s[tally+1], s[tally+2] = one1, one2, one3
		s[tally+3], s[tally+4], s[tally+5] = one1^more1, one2^more2, one3^more3
		all |= one1 | one2 | one3
	}
	for tally := uint16(talliesAt); len(neighbours) > 0; tally += tallyStride {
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

// hashPortable hashes each lane of untransposed rows, with a key for each row.
// This is the NH hash: a sum of products of half words.
func hashPortable(s *workspace, keys []uint64) {
	hashes := (*[64]uint64)(s[hashesAt:])
	clear(hashes[:])
	for w, key := range keys {
		for lane, word := range (*[64]uint64)(s[rowsAt+w*rowStride:]) {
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
