package dive

import (
	"context"
	"math/bits"

	"github.com/fangems/fangems/engine/internal/bundle"
	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/puzzle"
)

// beamWidth is the most states that a beam goes on from.
const beamWidth = 128

// beam looks for a solution by following only the states that seem
// easiest. That is quick, and often finds a shortest one, which spares the dive from
// searching deeper. Each call starts from the easiest roots that are left.
func (d *Dive) beam(ctx context.Context) error {
	v := &d.lead
	taken := min(len(d.roots), beamWidth)
	v.prefix = 0
	v.inBeam = true
	v.loadRoots(d.roots[:taken])
	d.roots = d.roots[taken:]
	for i := range d.moves() {
		l := &v.levels[i]
		if d.depth+i == d.sample.depth {
			d.sample.add(l.states[:len(l.toTry)*d.Graph.Words], d.Graph.Words)
		}
		if v.choice(i) == bundle.AllMoves {
			l.narrow(d.Graph.Words)
		}
		if err := v.empty(ctx, i); err != nil {
			return err
		}
	}
	return nil
}

// maxDifficulty is more than any state has.
const maxDifficulty = puzzle.MaxSquares + 9

// difficulty guesses how far a state is from being cleared. It counts the gems, and
// counts twice those of a colour with just three, which must all vanish at once.
func difficulty(state []uint64) uint16 {
	var lows, highs, threes int
	for ; len(state) >= 3; state = state[3:] {
		low, high := colourBits(state[0], state[1], state[2])
		lows += bits.OnesCount64(low)
		highs += bits.OnesCount64(high)
		threes += bits.OnesCount64(low & high)
	}
	var rest [2]uint64
	if len(state) > 0 {
		rest[0] = state[0]
	}
	if len(state) > 1 {
		rest[1] = state[1]
	}
	low, high := colourBits(rest[0], rest[1], 0)
	lows += bits.OnesCount64(low)
	highs += bits.OnesCount64(high)
	threes += bits.OnesCount64(low & high)
	triples := kernel.OneIf(lows-threes == 3) + kernel.OneIf(highs-threes == 3) + kernel.OneIf(threes == 3)
	return uint16(lows + highs - threes + 3*triples)
}

// colourBits gathers the low and the high bits of the colours in three words. A square has three bits, so they fit.
func colourBits(a, b, c uint64) (low, high uint64) {
	const first, second, third = 0x1249249249249249, 0x2492492492492492, 0x4924924924924924
	return a>>1&first | b&second | c<<1&third, a>>2&first | b>>1&second | c&third
}

// narrow leaves moves to try from only the beamWidth states of least difficulty.
func (l *level) narrow(words int) {
	if len(l.toTry) <= beamWidth {
		return
	}
	var (
		difficulties [leastRoom]uint16
		with         [maxDifficulty]int32 // how many states have each difficulty, and then how many of those may stay
	)
	for i := range l.toTry {
		difficulties[i] = difficulty(l.states[i*words:][:words])
		with[difficulties[i]]++
	}
	room := int32(beamWidth)
	for n := range with {
		with[n] = min(with[n], room)
		room -= with[n]
	}
	for i := range l.toTry {
		with[difficulties[i]]--
		l.toTry[i] *= puzzle.MoveSet(kernel.OneIf(with[difficulties[i]] >= 0))
	}
}
