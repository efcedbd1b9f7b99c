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
	states memory.Arena[uint64]
	routes memory.Arena[search.Tail]
	goals  []puzzle.Link                   // scratch for take
	lanes  [kernel.MaxLanes]uint16         // likewise
	toTry  [kernel.MaxLanes]puzzle.MoveSet // likewise

	workspace memory.Arena[uint64] // a helper's
}

// levelRoom is the most states in a level.
const levelRoom = 2048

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
	size := levelRoom * d.Graph.Words
	if !v.states.Reserve(d.Budget, levels*size) || !v.routes.Reserve(d.Budget, levels*levelRoom) {
		return false
	}
	v.dive = d
	v.player = player
	for len(v.levels) < levels {
		v.levels = append(v.levels, level{toTry: make([]puzzle.MoveSet, 0, levelRoom)})
	}
	for i := range levels {
		l := &v.levels[i]
		l.states = v.states.Items[i*size:][:size]
		l.routes = v.routes.Items[i*levelRoom:][:levelRoom]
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
	v.loadRoots(roots)
	for i := range v.dive.moves() {
		if err := v.empty(ctx, i); err != nil {
			return false, err
		}
	}
	return true, nil
}

// loadRoots empties every level, and fills the first with those of some roots that have a move to play.
func (v *diver) loadRoots(roots []uint32) {
	for i := range v.levels {
		v.levels[i].toTry = v.levels[i].toTry[:0]
	}
	g := v.dive.Graph
	l := &v.levels[0]
	chosen := v.choice(0)
	for _, root := range roots {
		if chosen[g.ToTry.Items[root]] == 0 {
			continue
		}
		n := len(l.toTry)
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

// empty expands a level and forgets its states.
func (v *diver) empty(ctx context.Context, i int) error {
	err := v.expand(ctx, i)
	v.levels[i].toTry = v.levels[i].toTry[:0]
	return err
}

// expand plays the moves from a level's states into the next level, and empties that whenever it is full.
func (v *diver) expand(ctx context.Context, i int) error {
	l := &v.levels[i]
	v.dive.Progress.States.Add(int64(len(l.toTry)))
	return v.player.Expand(ctx, &l.source, 0, len(l.toTry), v.choice(i), func(b *bundle.Bundle) error {
		kept := v.take(b, i)
		if kept && len(v.levels[i+1].toTry) > levelRoom-v.player.Lanes() {
			return v.empty(ctx, i+1)
		}
		return nil
	})
}

// take deals with a bundle that was played from a level, and reports whether it kept any state in the next.
func (v *diver) take(b *bundle.Bundle, i int) bool {
	d := v.dive
	from := &v.levels[i]
	depth := d.depth + i + 1
	if d.bound(v.prefix)-depth == 1 {
		b.SettleBeforeLast()
	} else {
		b.Settle()
	}
	v.goals = b.Goals(v.goals[:0])
	for _, goal := range v.goals {
		d.solve(from.follow(goal), depth)
	}
	if depth >= d.bound(v.prefix) || !b.AnyLive() {
		return false
	}
	b.Unload()
	lanes := v.keep(b, from, &v.levels[i+1])
	if d.sampling && depth < d.sample.depth {
		d.sample.removeLanes(b.Hashes(), lanes)
	}
	return true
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
