package breadth

import (
	"cmp"
	"slices"

	"github.com/fangems/fangems/engine/internal/bundle"
	"github.com/fangems/fangems/engine/internal/search"
)

// Every shortest solution passes through one state of each layer. So a search can
// be split at a layer: each part goes on from its own share of those states, and
// every shortest solution is found by some part.

// followPart does for a part what is due before the last whole layer is expanded.
// It reports whether that was to divide the layer.
func (s *Search) followPart() (divided bool, err error) {
	switch {
	case s.request.Part.Count == 0 || !s.wide() || s.keep != keepAll:
		return false, nil
	case s.dividedAt == 0:
		return true, s.divide()
	case s.Graph.Depth() > s.dividedAt+1 && s.large() && !s.growing() && !s.nearLimit():
		return false, search.ErrIndivisible
	}
	return false, nil
}

func (s *Search) nearLimit() bool {
	return s.withinLimit(s.Graph.Depth()+shortestDive) < s.Graph.Depth()+shortestDive
}

// divide leaves no moves to try from the states of the other parts. States are
// ordered by nothing that depends on the kernel. Those with the same first moves
// stay together, since they lead to many of the same states.
func (s *Search) divide() error {
	g := &s.Graph
	prefixes, err := g.Prefixes(s.Budget, 1)
	if err != nil {
		return err
	}
	type root struct {
		state int
		place uint64 // its prefix, and then its hash
	}
	first, end := g.Layer(g.Depth())
	roots := make([]root, 0, end-first)
	for state := first; state < end; state++ {
		place := uint64(prefixes[state])<<32 | uint64(bundle.Mix(bundle.Hash(g.State(state))))
		roots = append(roots, root{state, place})
		s.Divided += place * place
	}
	slices.SortFunc(roots, func(a, b root) int {
		if a.place == b.place {
			return slices.Compare(g.State(a.state), g.State(b.state))
		}
		return cmp.Compare(a.place, b.place)
	})
	part := s.request.Part
	for i, r := range roots {
		if i*part.Count/len(roots) != part.Index {
			g.ToTry.Items[r.state] = 0
		}
	}
	s.dividedAt = g.Depth()
	return nil
}
