// Package explore finds every position that a board can reach, and how far each
// is from being cleared.
package explore

import (
	"context"
	"math/bits"

	"github.com/fangems/fangems/engine/internal/bundle"
	"github.com/fangems/fangems/engine/internal/graph"
	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/memory"
	"github.com/fangems/fangems/engine/internal/puzzle"
	"github.com/fangems/fangems/engine/internal/search"
)

// Run explores a board in the memory of a graph. It fails with [search.ErrPositions]
// if there are more than maxPositions, unless that is 0.
func Run(ctx context.Context, budget *memory.Account, player *bundle.Player, g *graph.Graph, board puzzle.Grid, maxPositions int) (Map, error) {
	e := explorer{budget: budget, player: player, graph: g}
	if err := e.discover(ctx, board, maxPositions); err != nil {
		return Map{}, err
	}
	return e.measure(ctx)
}

// An explorer is a search that keeps every state and every edge, hopeless and
// cleared ones too. Its graph is a single layer, so that no edge is dropped.
type explorer struct {
	budget *memory.Account
	player *bundle.Player
	graph  *graph.Graph

	queues  [4][kernel.MaxLanes]puzzle.Link // for each move, the links that wait for a bundle
	waiting [4]int                          // how many links each queue holds
}

func (e *explorer) discover(ctx context.Context, board puzzle.Grid, maxPositions int) error {
	if err := e.graph.Reset(e.budget, e.player.Start(board)); err != nil {
		return err
	}
	for next := 0; ; {
		next = e.queueMoves(next)
		if next < e.graph.Count {
			e.player.Widen() // a queue is full
		}
		if e.waiting == [4]int{} {
			return nil
		}
		if err := e.player.Yield(ctx); err != nil {
			return err
		}
		if err := e.playBundle(); err != nil {
			return err
		}
		if maxPositions > 0 && e.graph.Count > maxPositions {
			return search.ErrPositions
		}
	}
}

// queueMoves queues the moves of the states from next on, until some queue fills
// a bundle or no state is left. It returns the first state that it did not take.
func (e *explorer) queueMoves(next int) int {
	lanes := e.player.Lanes()
	for ; next < e.graph.Count && max(e.waiting[0], e.waiting[1], e.waiting[2], e.waiting[3]) < lanes; next++ {
		for moves := e.movesToPlay(next); moves != 0; moves &= moves - 1 {
			move := moves.First()
			e.queues[move][e.waiting[move]] = puzzle.NewLink(uint32(next), move)
			e.waiting[move]++
		}
	}
	return next
}

// movesToPlay leaves out the moves whose ends are known without playing them,
// for the reasons in puzzle.MovesToTry. [explorer.connect] fills those in.
func (e *explorer) movesToPlay(state int) puzzle.MoveSet {
	if e.cleared(state) {
		return 0
	}
	if state == 0 {
		return 0b1111
	}
	arrival := e.graph.Parent.Items[state]
	facts := arrival.Move()
	// A slide only moves the bits of a state about, so it has fewer only if gems vanished.
	if e.onesCount(state) < e.onesCount(int(arrival.State())) {
		facts |= puzzle.FactVanished
	}
	return puzzle.MovesToTry[facts] & 0b1111
}

func (e *explorer) onesCount(state int) (n int) {
	for _, word := range e.graph.State(state) {
		n += bits.OnesCount64(word)
	}
	return n
}

// colourBits are the two bits of each square that only a gem has.
const colourBits = 0o666_666_666_666_666_666_666

func (e *explorer) cleared(state int) bool {
	for _, word := range e.graph.State(state) {
		if word&colourBits != 0 {
			return false
		}
	}
	return true
}

// playBundle plays the longest queue, and fills any lanes that are left from the others.
func (e *explorer) playBundle() error {
	longest := 0
	for move, n := range e.waiting {
		if n > e.waiting[longest] {
			longest = move
		}
	}
	var lists [4][]puzzle.Link
	free := e.player.Lanes()
	for i := range lists {
		move := (longest + i) % 4
		taken := min(e.waiting[move], free)
		free -= taken
		e.waiting[move] -= taken
		lists[i] = e.queues[move][e.waiting[move]:][:taken]
	}
	b := e.player.Play(e.graph.States.Items, lists)
	b.KeepAll()
	return e.graph.Insert(e.budget, b)
}
