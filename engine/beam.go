package engine

import (
	"context"
	"math/bits"
)

// beamWidth is as many states as a level is sure to hold the successors of.
const beamWidth = (levelRoom - maxLanes) / 3

// beams follows a beam from each of the next few shares of some roots.
func (v *diver) beams(ctx context.Context, roots []uint32) error {
	// The more moves the dive has to make, the more beams are worth their cost.
	for n := 1; len(roots) > 0 && n < 1<<v.dive.moves()/32; n++ {
		var err error
		roots, err = v.beam(ctx, roots)
		if err != nil {
			return err
		}
	}
	return nil
}

// beam looks for a solution by following only the states with the least burden.
// That is quick, and often finds a shortest one, which spares the dive from
// searching deeper. It starts from the first of some roots, and returns the rest.
func (v *diver) beam(ctx context.Context, roots []uint32) (rest []uint32, err error) {
	d := v.dive
	taken := min(len(roots), beamWidth)
	v.opening = 0
	v.loadRoots(roots[:taken])
	for i := range d.moves() {
		l := &v.levels[i]
		if d.depth+i == d.witnesses.depth {
			d.witnesses.call(l.states[:len(l.toTry)*d.graph.words], d.graph.words)
		}
		if v.choice(i) == allMoves {
			l.narrow(d.graph.words)
		}
		if err := v.empty(ctx, i); err != nil {
			return nil, err
		}
	}
	return roots[taken:], nil
}

// mostBurden is more than any state has.
const mostBurden = maxSquares + 9

// burden guesses how far a state is from being cleared. It counts the gems, and
// counts twice those of a colour with just three, which must all vanish at once.
func burden(state []uint64) uint16 {
	const firstBits = 0x1249249249249249 // of each square
	var lows, highs, threes int
	for _, word := range state {
		lows += bits.OnesCount64(word & (firstBits << 1))
		highs += bits.OnesCount64(word & (firstBits << 2))
		threes += bits.OnesCount64(word & (word >> 1) & (firstBits << 1))
	}
	triples := oneIf(lows-threes == 3) + oneIf(highs-threes == 3) + oneIf(threes == 3)
	return uint16(lows + highs - threes + 3*triples)
}

// narrow leaves moves to try from only the beamWidth states with the least burden.
func (l *level) narrow(words int) {
	if len(l.toTry) <= beamWidth {
		return
	}
	var (
		burdens [levelRoom]uint16
		with    [mostBurden]int32 // how many states have each burden, and then how many of those may stay
	)
	for i := range l.toTry {
		burdens[i] = burden(l.states[i*words:][:words])
		with[burdens[i]]++
	}
	room := int32(beamWidth)
	for n := range with {
		with[n] = min(with[n], room)
		room -= with[n]
	}
	for i := range l.toTry {
		with[burdens[i]]--
		l.toTry[i] *= moveSet(oneIf(with[burdens[i]] >= 0))
	}
}
