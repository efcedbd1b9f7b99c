package solve

import (
	"context"
	"math/rand/v2"
	"sync/atomic"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
)

const (
	surveySample = 256
	// Under manyCheap boards the memo costs less than a person notices.
	manyCheap = 10_000
	// With fewer cheap boards for each costly one, failed brief searches take back much of the gain.
	cheapToCostly = 9
)

// A Survey tells whether a run would have gained much from [RememberCostly]. It
// tries a sample of the cases, since nothing shows what a memo hit would have
// cost. The zero Survey is ready for use.
type Survey struct {
	cases     int64
	sample    []corpus.Case
	random    rand.PCG     // the same input gives the same sample
	searcher  Searcher     // nil without Wrap
	positions atomic.Int64 // in the costly searches that Wrap saw
}

// Watch returns the same stream, and samples it as it is read.
func (s *Survey) Watch(cases corpus.Cases) corpus.Cases { return watched{Cases: cases, survey: s} }

type watched struct {
	corpus.Cases
	survey *Survey
}

func (w watched) Next() (corpus.Case, error) {
	c, err := w.Cases.Next()
	if err == nil {
		w.survey.add(corpus.Case{Board: c.Board})
	}
	return c, err
}

func (s *Survey) add(c corpus.Case) {
	s.cases++
	if len(s.sample) < surveySample {
		s.sample = append(s.sample, c)
	} else if i := s.random.Uint64() % uint64(s.cases); i < surveySample {
		s.sample[i] = c
	}
}

// Wrap is a [PoolConfig.Wrap], for a run in this process. It shows the survey
// the few hard boards that a sample would miss.
func (s *Survey) Wrap(searcher Searcher) Searcher {
	s.searcher = searcher
	return SearchFunc(func(ctx context.Context, b engine.Board, limits Limits) (engine.Result, Effort, error) {
		result, effort, err := searcher.Search(ctx, b, limits)
		if effort.States > cheapPositions {
			s.positions.Add(effort.States)
		}
		return result, effort, err
	})
}

// FavoursCostly reports, once the run is over, whether many boards were cheap,
// few were not, and the searches of those cost less than remembering the rest.
func (s *Survey) FavoursCostly(ctx context.Context, maxMoves int) bool {
	if s.cases < manyCheap {
		return false
	}
	searcher := s.searcher
	if searcher == nil {
		searcher = SearchFunc(searchSpare)
	}
	var cheap, costly int64
	for _, c := range s.sample {
		a := corpus.Answer{Case: c}
		inspect(&a)
		if a.Status != corpus.Pending {
			continue
		}
		if settleIfCheap(ctx, searcher, &a, maxMoves) != nil {
			return false
		}
		if a.Status == corpus.Pending {
			costly++
		} else {
			cheap++
		}
	}
	allCheap := s.cases * cheap / surveySample
	return allCheap >= manyCheap && cheap >= cheapToCostly*costly && s.positions.Load() <= allCheap*cheapPositions
}
