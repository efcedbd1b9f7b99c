package engine

import "context"

// A diver is one core's part in a dive. It is depth-first over levels of states,
// not single ones, so that its bundles are full.
type diver struct {
	dive    *dive
	bundle  *bundle
	levels  []level // the first holds roots, and each other is a move further
	opening opening // the first among its roots
	memory  arena[uint64]
	lanes   [maxLanes]uint16  // scratch for keep
	toTry   [maxLanes]moveSet // likewise

	workspace arena[uint64] // a helper's
}

// levelRoom is the most states in a level.
const levelRoom = 2048

// A level holds some states at one depth.
type level struct {
	states []uint64
	routes []uint64  // for each state: its root's number, and then the moves from there as in a tail
	toTry  []moveSet // one for each state
	queues queues
}

// join readies the diver for a dive. It reports false if the budget cannot pay.
func (v *diver) join(d *dive, b *bundle) bool {
	levels := d.moves()
	size := levelRoom * (d.graph.words + 1)
	if !v.memory.reserve(d.budget, levels*size) {
		return false
	}
	v.dive = d
	v.bundle = b
	for len(v.levels) < levels {
		v.levels = append(v.levels, level{toTry: make([]moveSet, 0, levelRoom)})
	}
	for i := range levels {
		l := &v.levels[i]
		memory := v.memory.items[i*size:][:size]
		l.routes = memory[:levelRoom]
		l.states = memory[levelRoom:]
		l.toTry = l.toTry[:0]
	}
	return true
}

// joinAsHelper is join with a bundle of the diver's own, which shares the lists of the search's layout.
func (v *diver) joinAsHelper(d *dive) bool {
	if !v.workspace.reserve(d.budget, len(workspace{})) {
		return false
	}
	d.bundle.layout.neighboursOn(horizontal)
	d.bundle.layout.neighboursOn(vertical)
	return v.join(d, &bundle{kernel: d.bundle.kernel, layout: d.bundle.layout, workspace: (*workspace)(v.workspace.items)})
}

func (v *diver) release(budget *account) {
	v.memory.release(budget)
	v.workspace.release(budget)
	v.levels = nil
}

// searchPortion claims some roots and searches all that follows from them. It
// reports false if none was left.
func (v *diver) searchPortion(ctx context.Context) (bool, error) {
	roots := v.dive.claim()
	if len(roots) == 0 {
		return false, nil
	}
	v.opening = v.dive.opening(roots[0])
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
	g := &v.dive.graph
	l := &v.levels[0]
	chosen := v.choice(0)
	for _, root := range roots {
		if chosen[g.toTry.items[root]] == 0 {
			continue
		}
		n := len(l.toTry)
		copy(l.states[n*g.words:], g.states.items[int(root)*g.words:][:g.words])
		l.routes[n] = uint64(root) << 32
		l.toTry = append(l.toTry, g.toTry.items[root])
	}
}

// choice is the moves that are still worth playing from a level.
func (v *diver) choice(i int) *choice {
	switch toGo := v.dive.bound(v.opening) - v.dive.depth - i; {
	case toGo < 1:
		return noMoves
	case toGo == 1:
		return finishers
	}
	return allMoves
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
	v.dive.progress.states.Add(int64(len(l.toTry)))
	return l.queues.expand(v.bundle, &l.toTry, 0, len(l.toTry), v.choice(i), func() error {
		if err := v.dive.interrupted(ctx); err != nil {
			return err
		}
		kept := v.play(i)
		if kept && len(v.levels[i+1].toTry) > levelRoom-v.bundle.lanes() {
			return v.empty(ctx, i+1)
		}
		return nil
	})
}

// play plays the bundle from a level, and reports whether it kept any state in the next.
func (v *diver) play(i int) bool {
	d := v.dive
	b := v.bundle
	from := &v.levels[i]
	depth := d.depth + i + 1
	if d.bound(v.opening)-depth == 1 {
		b.playNextToLast(from.states)
	} else {
		b.play(from.states)
	}
	for w, cleared := range b.cleared[:b.kernel.width] {
		for ; cleared != 0; cleared &= cleared - 1 {
			route := from.follow(b.links[b.lane(w, cleared)])
			d.solve(tail{state: uint32(route >> 32), moves: uint32(route)}, depth)
		}
	}
	if depth >= d.bound(v.opening) || b.live == (vector{}) {
		return false
	}
	b.unload()
	lanes := v.keep(from, &v.levels[i+1])
	if d.striking && depth < d.witnesses.depth {
		d.witnesses.strikeLanes(b.hashes(), lanes)
	}
	return true
}

// keep adds the bundle's live states to a level, and returns their lanes.
func (v *diver) keep(from, to *level) []uint16 {
	b := v.bundle
	first := len(to.toTry)
	routes := to.routes[first:]
	n := b.list(&b.live, &v.lanes, &v.toTry)
	for i, lane := range v.lanes[:n] {
		routes[i] = from.follow(b.links[lane])
	}
	to.toTry = append(to.toTry, v.toTry[:n]...)
	b.store(to.states[first*b.layout.words:], v.lanes[:n])
	return v.lanes[:n]
}

// follow returns the route of one of the level's states, with one more move.
func (l *level) follow(step link) uint64 {
	route := l.routes[step.state()]
	return route&^0xffffffff | uint64(uint32(route)<<2) | uint64(step.move())
}
