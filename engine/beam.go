package engine

import (
	"context"
	"math/bits"
)

// beamWidth is as many states as a level is sure to hold the successors of.
const beamWidth = (levelRoom - maxLanes) / 3

// beams look for a solution by following only the states with the fewest gems.
// That is quick, and often finds a shortest one, which spares the dive from
// searching deeper. Each beam starts from its own share of the roots. The more
// moves the dive has to make, the more beams are worth their cost.
func (v *diver) beams(ctx context.Context) error {
	d := v.dive
	shares := (d.end-d.first-1)/beamWidth + 1
	for share := range shares {
		if share > 0 && share >= 1<<d.moves()/16 {
			break
		}
		v.loadRoots(d.first+share, d.end, shares)
		for i := range d.moves() {
			l := &v.levels[i]
			if d.depth+i == d.witnesses.depth {
				d.witnesses.call(l.states[:len(l.toTry)*d.graph.words], d.graph.words)
			}
			l.narrow(d.graph.words)
			if err := v.empty(ctx, i); err != nil {
				return err
			}
		}
	}
	return nil
}

// narrow leaves moves to try from only the beamWidth states with the fewest gems.
func (l *level) narrow(words int) {
	const firstBits = 0x1249249249249249 // of each square
	var (
		gems [levelRoom]uint16
		with [maxSquares + 1]int // how many states have so many gems, and then how many of those may stay
	)
	for i := range l.toTry {
		n := 0
		for _, word := range l.states[i*words:][:words] {
			n += bits.OnesCount64((word>>1 | word>>2) & firstBits)
		}
		gems[i] = uint16(n)
		with[n]++
	}
	room := beamWidth
	for n := range with {
		with[n] = min(with[n], room)
		room -= with[n]
	}
	for i := range l.toTry {
		with[gems[i]]--
		l.toTry[i] *= moveSet(oneIf(with[gems[i]] >= 0))
	}
}
