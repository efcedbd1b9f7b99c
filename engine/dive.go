package engine

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
)

// A dive goes on from the last whole layer of a search, depth-first and with no
// table. It plays repeated states again, but where layers grow fast few states
// are repeats, and storing one costs more than playing it. Its memory is small
// and fixed, and its roots can be shared out among cores.
//
// It tries every path within its bound that the breadth-first search would, and
// lowers the bound at each better solution. So it ends with every answer that is wanted.
type dive struct {
	*search
	roots []uint32 // by their openings
	depth int      // of the roots

	best      atomic.Int64 // the score to match
	claimed   atomic.Int64 // how many roots are taken; changed only under mu
	witnesses witnesses
	striking  bool // the witnesses are needed, since the dive may end with no solution

	mu    sync.Mutex
	tails []tail   // of the shortest solutions so far
	idle  []*diver // those of helpers that have left
	err   error    // a helper's
}

const (
	// judgeLimit is the default move limit. No dive may be larger than a
	// search of that many moves can be, which has 4 × 3^17 paths.
	judgeLimit = 18
	mostPaths  = 4 * 129_140_163
	// A dive makes at least shortestDive moves, or it saves nothing, and at
	// most longestDive, which is what a tail holds.
	shortestDive = 3
	longestDive  = 16
	// A dive of more than cheapDive moves plays so many states again that one more layer is worth storing.
	cheapDive = 6
	// stateOverhead is about the bytes that a stored state takes in the table and in edges.
	stateOverhead = 48
)

// diveFrom says when a search hands over to a dive. Only tests change it.
var diveFrom = struct {
	layer int // a layer that is growing fast has so many states
	bytes int // or, within the judge's limit, the states take so much memory
}{layer: 4096, bytes: 4 << 20}

// diveReach returns the depth that a dive from the last whole layer could search
// to, or 0 if the search should go on breadth-first. The choice changes no result.
func (s *search) diveReach(limit int) int {
	depth := len(s.layers) - 2
	first, end := s.layers[depth].state, s.layers[depth+1].state
	if end-first < diveFrom.layer || s.keep != keepAll {
		return 0
	}
	growing := 10*(end-first) >= 17*(first-s.layers[depth-1].state)
	due := growing && depth >= s.diveDepth
	forced := isJudged(limit) && s.large()
	if !due && !forced {
		return 0
	}
	reach := depth
	for paths := 3 * int64(end-first); paths <= mostPaths && reach-depth < longestDive; paths *= 3 {
		reach++
	}
	if limit > 0 {
		reach = min(reach, limit)
	}
	if reach-depth < shortestDive {
		return 0
	}
	return reach
}

// isJudged reports whether a limit is so low that any dive can reach it.
func isJudged(limit int) bool { return limit > 0 && limit <= judgeLimit }

// large reports whether the states take so much memory that no more should be stored.
func (s *search) large() bool { return s.graph.count*(8*s.graph.words+stateOverhead) >= diveFrom.bytes }

// A diveEnd is what a dive found out.
type diveEnd int

const (
	notDived     diveEnd = iota // nothing
	putOff                      // that a dive from a later layer will be cheaper
	divedSolved                 // every answer that is wanted
	divedBeyond                 // none within the limit, and no search within the limit can prove more
	divedNothing                // none within the limit, but a breadth-first search may prove that there is none at all
)

// newDive starts from the last whole layer.
func (s *search) newDive(reach int) *dive {
	depth := len(s.layers) - 2
	d := &dive{search: s, depth: depth}
	d.best.Store(score(reach, lastOpening))
	d.witnesses.depth = reach - 2
	return d
}

// score ranks a solution by its length and then its opening. The lowest is the best.
func score(moves int, own opening) int64 { return int64(moves)<<(2*openingMoves) | int64(own) }

// bound is the length of the longest solution with some opening that is still worth finding.
func (d *dive) bound(own opening) int { return int((d.best.Load() - int64(own)) >> (2 * openingMoves)) }

// moves is the most moves that are still worth making from any root.
func (d *dive) moves() int { return d.bound(0) - d.depth }

func (d *dive) opening(root uint32) opening { return d.order.openings.items[root] }

// run dives unless memory is short. If the move limit is out of reach, it dives
// only once a beam has shown that a solution is within reach.
func (d *dive) run(ctx context.Context, limit int) (diveEnd, error) {
	lead := &d.diver
	first, end := d.layers[d.depth].state, d.layers[d.depth+1].state
	paid := d.order.findOpenings(d.budget, d.paths(), d.orientations) && d.order.reserve(d.budget, end-first)
	if !paid || !lead.join(d, &d.bundle) {
		return notDived, nil
	}
	rest, err := lead.beam(ctx, d.order.byBurden(&d.graph, first, end))
	if err != nil {
		return notDived, err
	}
	if d.moves() > cheapDive && isJudged(limit) && !d.large() {
		d.diveDepth = d.bound(0) - cheapDive
		return putOff, nil
	}
	if err := lead.beams(ctx, rest); err != nil {
		return notDived, err
	}
	if len(d.tails) == 0 {
		if d.bound(0) != limit {
			return notDived, nil
		}
		d.striking = true
		d.witnesses.strikeStored(&d.graph)
	}
	d.roots = d.order.byOpening(first, end)
	if err := d.share(ctx, lead); err != nil {
		return notDived, err
	}
	switch {
	case len(d.tails) > 0:
		return divedSolved, nil
	case d.witnesses.left() >= wideLayer:
		return divedBeyond, nil
	}
	return divedNothing, nil
}

// share searches from all the roots, on this core and on any that fall idle.
func (d *dive) share(ctx context.Context, lead *diver) (err error) {
	var helpers sync.WaitGroup
	hiring := d.cores != nil
	for more := true; more && err == nil; {
		d.progress.depth.Store(int64(d.bound(0)))
		// Each helper should find a portion, after this core has taken one.
		for spare := d.portionsLeft() - 1; hiring && spare > 0 && d.cores.Borrow(); spare-- {
			helper := d.hire()
			if helper == nil {
				d.cores.Return()
				hiring = false
				break
			}
			helpers.Go(func() { d.help(ctx, helper) })
		}
		more, err = lead.searchPortion(ctx)
	}
	helpers.Wait()
	for _, helper := range d.idle {
		helper.release(d.budget)
	}
	return cmp.Or(err, d.err)
}

// hire returns a diver for a helper, or nil if the other searches may need the memory.
func (d *dive) hire() *diver {
	d.mu.Lock()
	defer d.mu.Unlock()
	if n := len(d.idle); n > 0 {
		helper := d.idle[n-1]
		d.idle = d.idle[:n-1]
		return helper
	}
	helper := new(diver)
	if d.budget.free.Load() < d.budget.size/2 || !helper.joinAsHelper(d) {
		helper.release(d.budget)
		return nil
	}
	return helper
}

// help runs on a borrowed core. It returns the core after each portion, so that
// a search that wants one never waits long.
func (d *dive) help(ctx context.Context, helper *diver) {
	more, err := helper.searchPortion(ctx)
	d.cores.Return()
	for more && err == nil && d.cores.Borrow() {
		more, err = helper.searchPortion(ctx)
		d.cores.Return()
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.idle = append(d.idle, helper)
	d.err = cmp.Or(d.err, err)
}

// portion is how many roots take some milliseconds, if their states double with each move.
func (d *dive) portion() int {
	return min(max(1<<15>>d.moves(), 1), levelRoom)
}

func (d *dive) portionsLeft() int { return (len(d.roots) - int(d.claimed.Load())) / d.portion() }

// claim takes the next portion of the roots, which is empty once all are taken. They all have the same bound.
func (d *dive) claim() []uint32 {
	d.mu.Lock()
	defer d.mu.Unlock()
	roots := d.roots[d.claimed.Load():]
	n := min(d.portion(), len(roots))
	for n > 1 && d.bound(d.opening(roots[n-1])) < d.bound(d.opening(roots[0])) {
		n--
	}
	d.claimed.Add(int64(n))
	return roots[:n]
}

// solve records a solution with so many moves in all.
func (d *dive) solve(t tail, moves int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	own := d.opening(t.state)
	if moves > d.bound(own) {
		return
	}
	if moves < d.bound(0) {
		d.tails = d.tails[:0]
	}
	d.best.Store(score(moves, own))
	if len(d.tails) == cap(d.tails) {
		d.tails = firstTails(d.tails, moves-d.depth)
		d.tails = slices.Grow(d.tails, len(d.tails))
	}
	d.tails = append(d.tails, t)
}

// firstTails keeps, of each root's tails of n moves, those that come first in
// some orientation. So a board with countless solutions needs little memory.
func firstTails(tails []tail, n int) []tail {
	slices.SortFunc(tails, func(a, b tail) int { return cmp.Compare(a.state, b.state) })
	kept := tails[:0]
	for len(tails) > 0 {
		end := 1
		for end < len(tails) && tails[end].state == tails[0].state {
			end++
		}
		firsts := make([]tail, 0, Orientations)
		for o := range Orientations {
			first := slices.MinFunc(tails[:end], func(a, b tail) int { return cmp.Compare(a.turned(o, n), b.turned(o, n)) })
			if !slices.Contains(firsts, first) {
				firsts = append(firsts, first)
			}
		}
		kept = append(kept, firsts...)
		tails = tails[end:]
	}
	return kept
}
