package dive

import (
	"context"

	"github.com/fangems/fangems/engine/internal/bundle"
	"github.com/fangems/fangems/engine/internal/graph"
	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/memory"
	"github.com/fangems/fangems/engine/internal/puzzle"
	"github.com/fangems/fangems/engine/internal/search"
)

// A diver is one core's part in a dive. It is depth-first over levels of states,
// not single ones, so that its bundles are full.
type diver struct {
	dive   *Dive
	player *bundle.Player
	levels []level      // the first holds roots, and each other is a move further
	prefix graph.Prefix // the first among its roots
	inBeam bool
	states memory.Arena[uint64]
	routes memory.Arena[search.Tail]
	goals  []puzzle.Link                   // scratch for take
	lanes  [kernel.MaxLanes]uint16         // likewise
	toTry  [kernel.MaxLanes]puzzle.MoveSet // likewise

	workspace memory.Arena[uint64] // a helper's
}

// A level has room for enough states to fill bundles, and two bundles to spare. A beam's
// successors fit without those. With more room, fewer states wait to be moved after a drain.
const leastRoom, mostRoom = 5 * kernel.MaxLanes, 12 * kernel.MaxLanes

// levelRoom is more than the least only where a level takes a small share of the budget.
func levelRoom(budget *memory.Account) int {
	const roomyBudget = 256 << 20
	if budget.Size() < roomyBudget {
		return leastRoom
	}
	return mostRoom
}

// A level holds some states at one depth.
type level struct {
	states []uint64
	routes []search.Tail    // for each state: its root, and the moves from there
	toTry  []puzzle.MoveSet // one for each state
	source bundle.Source
}

// join readies the diver for a dive. It reports false if the budget cannot pay.
func (v *diver) join(d *Dive, player *bundle.Player) bool {
	levels := d.moves()
	size := d.room * d.Graph.Words
	if !v.states.Reserve(d.Budget, levels*size) || !v.routes.Reserve(d.Budget, levels*d.room) {
		return false
	}
	v.dive = d
	v.player = player
	for len(v.levels) < levels {
		v.levels = append(v.levels, level{toTry: make([]puzzle.MoveSet, 0, mostRoom)})
	}
	for i := range levels {
		l := &v.levels[i]
		l.states = v.states.Items[i*size:][:size]
		l.routes = v.routes.Items[i*d.room:][:d.room]
		l.toTry = l.toTry[:0]
		l.source.States = &l.states
		l.source.ToTry = &l.toTry
	}
	return true
}

// joinAsHelper is join with a player of the diver's own.
func (v *diver) joinAsHelper(d *Dive) bool {
	return v.workspace.Reserve(d.Budget, bundle.HelperWords) && v.join(d, d.Player.Helper(v.workspace.Items))
}

func (v *diver) release(budget *memory.Account) {
	v.states.Release(budget)
	v.routes.Release(budget)
	v.workspace.Release(budget)
	v.levels = nil
}

// searchPortion claims some roots and searches all that follows from them. It
// reports false if none was left.
func (v *diver) searchPortion(ctx context.Context) (bool, error) {
	roots := v.dive.claim()
	if len(roots) == 0 {
		return false, nil
	}
	v.prefix = v.dive.prefixes[roots[0]]
	v.inBeam = false
	v.loadRoots(roots)
	for i := range v.dive.moves() {
		if err := v.empty(ctx, i); err != nil {
			return false, err
		}
	}
	return true, nil
}

// loadRoots empties every level, and fills the first with some roots.
func (v *diver) loadRoots(roots []uint32) {
	for i := range v.levels {
		v.levels[i].toTry = v.levels[i].toTry[:0]
	}
	g := v.dive.Graph
	l := &v.levels[0]
	for n, root := range roots {
		copy(l.states[n*g.Words:], g.State(int(root)))
		l.routes[n] = search.Tail{State: root}
		l.toTry = append(l.toTry, g.ToTry.Items[root])
	}
}

// choice is the moves that are still worth playing from a level.
func (v *diver) choice(i int) *bundle.Choice {
	switch toGo := v.dive.bound(v.prefix) - v.dive.depth - i; {
	case toGo < 1:
		return bundle.NoMoves
	case toGo == 1:
		return bundle.Finishers
	}
	return bundle.AllMoves
}

// empty plays all the moves from a level, and forgets its states.
func (v *diver) empty(ctx context.Context, i int) error {
	l := &v.levels[i]
	err := v.player.Expand(ctx, v.expansion(ctx, i))
	v.dive.Progress.States.Add(int64(len(l.toTry)))
	l.toTry = l.toTry[:0]
	return err
}

// drain plays those moves from a level that fill bundles. The states that
// have some left move to its front, to wait for more.
func (v *diver) drain(ctx context.Context, i int) error {
	if err := v.player.ExpandFull(ctx, v.expansion(ctx, i)); err != nil {
		return err
	}
	l := &v.levels[i]
	words := v.dive.Graph.Words
	n := 0
	for state, moves := range l.source.Unplayed() {
		copy(l.states[n*words:], l.states[state*words:][:words])
		l.routes[n] = l.routes[state]
		l.toTry[n] = moves
		n++
	}
	v.dive.Progress.States.Add(int64(len(l.toTry) - n))
	l.toTry = l.toTry[:n]
	return nil
}

// expansion leads from a level's states into the next level, and drains that whenever it is full.
func (v *diver) expansion(ctx context.Context, i int) bundle.Expansion {
	take := func(bundles []bundle.Bundle) error {
		for b := range bundles {
			v.take(&bundles[b], i)
		}
		if i+1 < len(v.levels) && len(v.levels[i+1].toTry) > v.dive.room-2*v.player.Lanes() {
			return v.drain(ctx, i+1)
		}
		return nil
	}
	l := &v.levels[i]
	return bundle.Expansion{From: &l.source, End: len(l.toTry), Chosen: v.choice(i), Take: take}
}

// take records the solutions in a bundle that was played from a level, and keeps its live states in the next.
func (v *diver) take(b *bundle.Bundle, i int) {
	d := v.dive
	from := &v.levels[i]
	depth := d.depth + i + 1
	switch left := d.bound(v.prefix) - depth; {
	case left == 1:
		b.SettleOneMoveLeft()
	case left == 2 && !v.inBeam: // the sample is of all the states there
		b.SettleTwoMovesLeft()
	default:
		b.Settle()
	}
	v.goals = b.Goals(v.goals[:0])
	for _, goal := range v.goals {
		d.solve(from.follow(goal), depth)
	}
	if depth >= d.bound(v.prefix) || !b.AnyLive() {
		return
	}
	b.Unload()
	lanes := v.keep(b, from, &v.levels[i+1])
	if d.sampling && depth < d.sample.depth {
		d.sample.removeLanes(b.Hashes(), lanes)
	}
}

// keep adds a bundle's live states to a level, and returns their lanes.
func (v *diver) keep(b *bundle.Bundle, from, to *level) []uint16 {
	first := len(to.toTry)
	routes := to.routes[first:]
	n := b.List(&v.lanes, &v.toTry)
	for i, lane := range v.lanes[:n] {
		routes[i] = from.follow(b.Links[lane])
	}
	to.toTry = append(to.toTry, v.toTry[:n]...)
	b.Store(to.states[first*v.dive.Graph.Words:], v.lanes[:n])
	return v.lanes[:n]
}

// follow returns the route of one of the level's states, with one more move.
func (l *level) follow(step puzzle.Link) search.Tail {
	route := l.routes[step.State()]
	return search.Tail{State: route.State, Moves: route.Moves<<2 | uint64(step.Move())}
}
