package breadth

import (
	"context"

	"github.com/fangems/fangems/engine/internal/search"
)

const (
	// judgeLimit is the default move limit. No dive may be larger than a
	// search of that many moves can be, which has 4 × 3^17 paths.
	judgeLimit = 18
	mostPaths  = 4 * 129_140_163
	// A dive makes at least shortestDive moves, or it saves nothing.
	shortestDive = 3
	// A dive of more than cheapDive moves plays so many states again that one more layer is worth storing.
	cheapDive = 6
	// stateOverhead is about the bytes that a stored state takes in the table and in edges.
	stateOverhead = 48
)

// Thresholds say when a search hands over to a dive. Only tests change them.
type Thresholds struct {
	Layer int // a layer that is growing fast has so many states
	Bytes int // or the states take so much memory
}

var usualThresholds = Thresholds{Layer: 4096, Bytes: 4 << 20}

// A schedule is what the dives of one search have found out.
type schedule struct {
	putOffUntil int  // the depth from which a dive will be cheap
	ruledOut    bool // no solution is within the limit
}

// diveReach returns the depth that a dive from the last whole layer could search
// to, or 0 if the search should go on breadth-first. The choice changes no result.
func (s *Search) diveReach() int {
	depth := s.Graph.Depth()
	first, end := s.Graph.Layer(depth)
	if end-first < s.DiveFrom.Layer || s.keep != keepAll || s.schedule.ruledOut || s.request.Bounds.Any() {
		return 0
	}
	growing := 10*(end-first) >= 17*(first-s.Graph.Layers[depth-1].State)
	due := growing && depth >= s.schedule.putOffUntil
	forced := s.isJudged() && s.large()
	if !due && !forced {
		return 0
	}
	reach := depth
	for paths := 3 * int64(end-first); paths <= mostPaths && reach-depth < search.LongestTail; paths *= 3 {
		reach++
	}
	if s.request.Limit > 0 {
		reach = min(reach, s.request.Limit)
	}
	if reach-depth < shortestDive {
		return 0
	}
	return reach
}

// isJudged reports whether the limit is so low that any dive can reach it.
func (s *Search) isJudged() bool { return s.request.Limit > 0 && s.request.Limit <= judgeLimit }

// large reports whether the states take so much memory that no more should be stored.
func (s *Search) large() bool {
	return s.Graph.Count*(8*s.Graph.Words+stateOverhead) >= s.DiveFrom.Bytes
}

// diveIfDue leaves the rest of the search to a dive if that is worth while. The
// outcome is Unknown if the search must go on breadth-first.
func (s *Search) diveIfDue(ctx context.Context) (search.Result, error) {
	reach := s.diveReach()
	if reach == 0 {
		return search.Result{}, nil
	}
	d, err := s.dives.Start(s.request.Orientations, reach)
	if err != nil {
		s.dives.Release()
		return search.Result{}, nil
	}
	if err := d.Scout(ctx); err != nil {
		return search.Result{}, err
	}
	if d.Bound()-s.Graph.Depth() > cheapDive && s.isJudged() && !s.large() {
		s.schedule.putOffUntil = d.Bound() - cheapDive
		return search.Result{}, nil
	}
	tails, err := d.Finish(ctx, reach == s.request.Limit)
	switch {
	case err != nil:
		return search.Result{}, err
	case len(tails) > 0:
		return s.tracer.Answers(s.Graph.Paths(), tails, d.Bound(), s.request.Orientations), nil
	case reach == s.request.Limit && d.Sampled() >= search.WideLayer:
		return s.beyondLimit(), nil
	}
	s.schedule.ruledOut = reach == s.request.Limit
	s.dives.Release() // the graph may need the memory
	return search.Result{}, nil
}
