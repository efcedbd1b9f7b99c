package engine

import "context"

// A diver is one core's part in a dive. It is depth-first over levels of states,
// not single ones, so that its bundles are full.
type diver struct {
	dive   *dive
	bundle *bundle
	levels []level // the first holds roots, and each other is a move further
	memory arena[uint64]
	lanes  [maxLanes]uint16 // scratch for keep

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

func (v *diver) release(budget *Budget) {
	v.memory.release(budget)
	v.workspace.release(budget)
	v.levels = nil
}

// searchPortion claims some roots and searches all that follows from them. It
// reports false if none was left.
func (v *diver) searchPortion(ctx context.Context) (bool, error) {
	first, end := v.dive.claim()
	v.loadRoots(first, end, 1)
	for i := range v.dive.moves() {
		if err := v.empty(ctx, i); err != nil {
			return false, err
		}
	}
	return first < end, nil
}

// loadRoots empties every level, and fills the first with the roots from first to end, so many apart.
func (v *diver) loadRoots(first, end, apart int) {
	for i := range v.levels {
		v.levels[i].toTry = v.levels[i].toTry[:0]
	}
	g := &v.dive.graph
	l := &v.levels[0]
	for root := first; root < end; root += apart {
		n := len(l.toTry)
		copy(l.states[n*g.words:], g.states.items[root*g.words:][:g.words])
		l.routes[n] = uint64(root) << 32
		l.toTry = append(l.toTry, g.toTry.items[root])
	}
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
	chosen := allMoves
	switch toGo := v.dive.moves() - i; {
	case toGo < 1:
		return nil
	case toGo == 1:
		chosen = finishers
	}
	v.dive.progress.states.Add(int64(len(l.toTry)))
	return l.queues.expand(v.bundle, &l.toTry, 0, len(l.toTry), chosen, func() error {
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
	b.play(from.states)
	for w, cleared := range b.cleared[:b.kernel.width] {
		for ; cleared != 0; cleared &= cleared - 1 {
			route := from.follow(b.links[b.lane(w, cleared)])
			d.solve(tail{state: uint32(route >> 32), moves: uint32(route)}, depth)
		}
	}
	switch toGo := int(d.bound.Load()) - depth; {
	case toGo < 1:
		return false
	case toGo == 1:
		b.lookAhead()
		b.dropStranded()
	}
	if b.live == (vector{}) {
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
	toTry := to.toTry[first:levelRoom]
	routes := to.routes[first:]
	n := b.list(&b.live, &v.lanes, toTry)
	for i, lane := range v.lanes[:n] {
		routes[i] = from.follow(b.links[lane])
	}
	to.toTry = to.toTry[:first+n]
	b.store(to.states[first*b.layout.words:], v.lanes[:n])
	return v.lanes[:n]
}

// follow returns the route of one of the level's states, with one more move.
func (l *level) follow(step link) uint64 {
	route := l.routes[step.state()]
	return route&^0xffffffff | uint64(uint32(route)<<2) | uint64(step.move())
}
