package breadth

import (
	"cmp"
	"context"

	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/search"
	"github.com/fangems/fangems/engine/internal/search/dive"
)

// This file says when the search dives, and how deep. That changes no result.
//
// The first dive goes straight to the move limit or to judgeLimit, whichever is
// less, and each later one goes a move further. So the search does the same under
// every higher limit, and raising the limit neither loses an answer nor delays it.

const (
	// judgeLimit is the default move limit. Up to there any board fits in 32 MiB.
	judgeLimit = 18
	// A dive with fewer than shortestDive moves to the limit saves nothing.
	shortestDive = 3
	// A dive of more than cheapDive moves plays so many states again that one more layer is worth storing.
	cheapDive = 6
	// Past judgeLimit, one state is stored for every divedPerStored that the dives reach.
	// The dives then repeat less, and a board that stops growing fast is found out.
	divedPerStored = 32
	// stateOverhead is about the bytes that a stored state takes in the table and in edges.
	stateOverhead = 48
)

// Thresholds say when a search hands over to a dive. Only tests change them.
type Thresholds struct {
	Layer int // a layer that is growing fast has so many states
	Bytes int // or the states take so much memory
	Reach int // the first dive goes no deeper
}

var usualThresholds = Thresholds{Layer: 2048, Bytes: 4 << 20, Reach: judgeLimit}

// diveWhileDue dives from the last whole layer for as long as that is better than
// storing the next. The outcome is Unknown if the search must go on breadth-first.
func (s *Search) diveWhileDue(ctx context.Context) (search.Result, error) {
	for reach := s.dueReach(); reach > 0; reach = s.dueReach() {
		d, err := s.dives.Start(ctx, s.request.Orientations, reach)
		if err != nil {
			return search.Result{}, err
		}
		if d.Bound()-s.Graph.Depth() > cheapDive && !s.large() {
			s.putOffUntil = d.Bound() - cheapDive
			break
		}
		if result, err := s.finish(ctx, d); err != nil || result.Outcome != search.Unknown {
			return result, err
		}
		if s.limitRuledOut() {
			s.dives.Release() // the graph may need the memory
		}
	}
	return search.Result{}, nil
}

// dueReach returns how deep to dive, or 0 if no dive is due.
func (s *Search) dueReach() int {
	depth := s.Graph.Depth()
	if !s.wide() || s.keep != keepAll || s.request.Bounds.Any() {
		return 0
	}
	if s.limitRuledOut() || s.withinLimit(depth+shortestDive) < depth+shortestDive {
		return 0
	}
	if reach := s.withinLimit(s.DiveFrom.Reach); s.ruledOut() < reach && reach-depth >= shortestDive {
		return reach * kernel.OneIf(s.large() || s.growing() && depth >= s.putOffUntil)
	}
	due := s.large() && s.growing() && s.Progress.States.Load() < divedPerStored*int64(s.Graph.Count)
	return (s.ruledOut() + 1) * kernel.OneIf(due && s.ruledOut()-depth < search.LongestTail)
}

// diveOnly goes on, a move deeper at a time, once there is no memory for more layers
// or for a long dive. Where layers grow slowly a dive plays mostly repeats, so there
// it soon ends with the error of that shortage.
func (s *Search) diveOnly(ctx context.Context, shortage error) (search.Result, error) {
	s.Graph.Freeze(s.Budget)
	depth := s.Graph.Depth()
	last := depth + cheapDive
	if s.wide() {
		last = max(last, s.DiveFrom.Reach)
	}
	if s.wide() && s.growing() {
		last = depth + search.LongestTail
	}
	for s.ruledOut() < s.withinLimit(last) {
		d, err := s.dives.Start(ctx, s.request.Orientations, s.ruledOut()+1)
		if err != nil {
			return search.Result{}, err
		}
		if result, err := s.finish(ctx, d); err != nil || result.Outcome != search.Unknown {
			return result, err
		}
	}
	return search.Result{}, shortage
}

// finish runs a dive to its end. The outcome is Unknown if it has only ruled out some moves.
func (s *Search) finish(ctx context.Context, d *dive.Dive) (search.Result, error) {
	toLimit := d.Bound() == s.request.Limit
	tails, err := d.Finish(ctx, toLimit)
	switch {
	case err != nil:
		return search.Result{}, err
	case len(tails) > 0:
		return s.tracer.Answers(s.Graph.Paths(), tails, d.Bound(), s.request.Orientations), nil
	case toLimit && d.Sampled() >= search.WideLayer:
		return s.beyondLimit(), nil
	}
	s.ruleOut(d.Bound())
	return search.Result{}, nil
}

// wide reports whether the last whole layer has enough states for a dive.
func (s *Search) wide() bool {
	first, end := s.Graph.Layer(s.Graph.Depth())
	return end-first >= s.DiveFrom.Layer
}

// growing reports whether the last whole layer is at least 1.7 times the one before.
func (s *Search) growing() bool {
	depth := s.Graph.Depth()
	first, end := s.Graph.Layer(depth)
	return 10*(end-first) >= 17*(first-s.Graph.Layers[max(depth-1, 0)].State)
}

// large reports whether the states take so much memory that no more should be stored.
func (s *Search) large() bool {
	return s.Graph.Count*(8*s.Graph.Words+stateOverhead) >= s.DiveFrom.Bytes
}

func (s *Search) withinLimit(moves int) int { return min(moves, cmp.Or(s.request.Limit, moves)) }

func (s *Search) ruledOut() int { return int(s.Progress.RuledOut.Load()) }

func (s *Search) ruleOut(moves int) { s.Progress.RuledOut.Store(int64(max(moves, s.ruledOut()))) }

func (s *Search) limitRuledOut() bool { return s.request.Limit > 0 && s.ruledOut() >= s.request.Limit }
