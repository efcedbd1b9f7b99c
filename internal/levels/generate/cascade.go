package generate

import (
	"strings"

	"github.com/fangems/fangems/internal/levels/analyze"
)

const (
	// changesPerRound is how many changes in a row may fail to lengthen a cascade.
	changesPerRound = 1500
	// gatherWithin is how many squares from another gem one is put, so that they may get in each other's way.
	gatherWithin = 2
)

// arrange moves the gems on some squares about, until a random move or two set
// off a cascade of so many rounds, or it gets no further. Hardly any board that
// is drawn blindly has more than three. Whether the answer needs that cascade is
// for a search to tell.
func (g grid) arrange(squares []int, rounds int, random *splitMix) {
	triggers := strings.Fields("D L R U D L R U DL DR LD LU RD RU UL UR")
	moves := triggers[random.below(len(triggers))]
	longest := analyze.Cascade(g.board(), moves)
	before := make([]byte, len(g.cells))
	for failures := 0; longest < rounds && failures < changesPerRound; failures++ {
		copy(before, g.cells)
		reached := -1
		if g.gather(squares, random) {
			reached = analyze.Cascade(g.board(), moves)
		}
		// A change that does no harm is kept, so that idle gems wander to where they help.
		switch {
		case reached < longest:
			copy(g.cells, before)
		case reached > longest:
			longest = reached
			failures = 0
		}
	}
}

// gather swaps a gem or two with what lies near another. It fails if gems of one colour come to touch.
func (g grid) gather(squares []int, random *splitMix) bool {
	pick := func(wanted func(at int) bool) int {
		for {
			if at := squares[random.below(len(squares))]; wanted(at) {
				return at
			}
		}
	}
	holdsGem := func(at int) bool { return isGem(g.cells[at]) }
	centre := pick(holdsGem)
	isNear := func(at int) bool {
		down, across := at/g.width-centre/g.width, at%g.width-centre%g.width
		return max(down, -down, across, -across) <= gatherWithin
	}
	for range 1 + random.below(2) {
		from, to := pick(holdsGem), pick(isNear)
		g.swap(from, to)
		if g.touches(from) || g.touches(to) {
			return false
		}
	}
	return true
}
