package bundle

import (
	"math/bits"

	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/puzzle"
)

// After its moves, a bundle is settled in one of these ways. Each finds the lanes
// that are cleared, and leaves live those that may lead to a solution.

// Settle is for a search with moves to spare. No piece leaves its room, so a gem
// that is alone of its colour there can never vanish.
func (b *Bundle) Settle() {
	hopeless := &b.active
	b.kernel.LoneGems(b.workspace, b.layout.rooms, b.layout.noNeighbours, hopeless, &b.gems)
	b.settle(hopeless)
}

// LookAhead finds the lanes that the next move cannot clear. Through a whole
// move, cascade and all, each piece stays in its corridor of that axis. So a
// gem can vanish only if another of its colour is in the same corridor or in
// one beside it.
//
//	#######
//	#1  2 #    neither L nor R can clear this:
//	# 2   #    the 1s are two rows apart
//	#   1 #
//	#######
func (b *Bundle) LookAhead() {
	for _, a := range [...]puzzle.Axis{puzzle.Horizontal, puzzle.Vertical} {
		b.kernel.LoneGems(b.workspace, b.layout.corridors[a.Forward()], b.layout.withinOneMove(a), &b.stranded[a], &b.gems)
	}
}

// SettleOneMoveLeft leaves live only the lanes that one more move may clear. The
// rooms need no look, since a gem that is alone in one is stranded too.
func (b *Bundle) SettleOneMoveLeft() {
	b.LookAhead()
	b.settleStranded()
}

// SettleTwoMovesLeft leaves only the moves that may start a solution of one or two moves.
//
// Take two gems that vanish together, after a first move along the rows. Each stays
// in its corridor through that move. If they meet in it, or in a second move along
// the rows, their corridors are the same or lie side by side, and so cross the same
// column. If they meet in a second move along the columns, they are then in the same
// column or in two side by side, which their corridors cross. So every gem needs a
// partner in its own corridor or in one that [layout.withinTwoMoves] lists.
//
//	#########
//	#1 #    #    no two moves can clear this if the first is L or R:
//	#     # #    the 1s stay at least two columns apart
//	#  # # 1#
//	#########
func (b *Bundle) SettleTwoMovesLeft() {
	for _, a := range [...]puzzle.Axis{puzzle.Horizontal, puzzle.Vertical} {
		b.kernel.LoneGems(b.workspace, b.layout.corridors[a.Forward()], b.layout.withinTwoMoves(a), &b.stranded[a], &b.gems)
	}
	b.facts = puzzle.FactTwoMovesLeft
	b.settleStranded()
}

func (b *Bundle) settleStranded() {
	hopeless := &b.active
	for w := range b.kernel.Width {
		hopeless[w] = b.stranded[puzzle.Horizontal][w] & b.stranded[puzzle.Vertical][w]
	}
	b.settle(hopeless)
}

func (b *Bundle) settle(hopeless *kernel.Vector) {
	for w := range b.kernel.Width {
		b.live[w] = b.used(w) & b.gems[w] &^ hopeless[w]
		b.cleared[w] = b.used(w) &^ b.gems[w]
	}
}

// KeepAll leaves every lane live, even one that is cleared.
func (b *Bundle) KeepAll() {
	for w := range b.kernel.Width {
		b.live[w] = b.used(w)
	}
}

// AnyLive reports whether the search goes on from some lane.
func (b *Bundle) AnyLive() bool { return b.live != (kernel.Vector{}) }

// Goals appends the links that cleared the board.
func (b *Bundle) Goals(goals []puzzle.Link) []puzzle.Link {
	for w, cleared := range b.cleared[:b.kernel.Width] {
		for ; cleared != 0; cleared &= cleared - 1 {
			goals = append(goals, b.Links[bits.TrailingZeros64(cleared)*b.kernel.Width+w])
		}
	}
	return goals
}

// compareSiblings is for two bundles that have made the opposite moves of an axis
// from the same states. It spares their new states the move back, where it can.
//
// Suppose that in neither L nor R did gems of different rows touch. Then each corridor
// has lost only runs of its own gems, which depend on their order and not on the side
// that they slid to. So both moves leave the same pieces in the same order, and L and
// R end where R alone does, a move sooner, just as if nothing had vanished.
//
// A lane rests in one of the two only if that would repeat its last move, in which nothing touches.
func compareSiblings(a puzzle.Axis, one, other *Bundle) {
	for w := range one.kernel.Width {
		crossed := one.touched[a.Other()][w] | other.touched[a.Other()][w]
		one.vanished[w] &= crossed
		other.vanished[w] &= crossed
	}
}
