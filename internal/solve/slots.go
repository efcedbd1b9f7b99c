package solve

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

// slots bound the searches of a pool and their helpers. They are the
// [engine.Cores] of its solvers.
//
// The semaphore is fair. So a search that wants every slot is not starved, and
// no slot is lent to a helper while a search waits for one.
type slots struct {
	free        *semaphore.Weighted
	jobs, cores int64
	running     atomic.Int64 // searches and helpers
	alone       atomic.Bool  // one search holds every slot, and its helpers use those
}

func newSlots(jobs, cores int) *slots {
	return &slots{free: semaphore.NewWeighted(int64(jobs)), jobs: int64(jobs), cores: int64(min(cores, jobs))}
}

// take waits for one slot, or for all of them.
func (s *slots) take(ctx context.Context, alone bool) error {
	if err := s.free.Acquire(ctx, s.weight(alone)); err != nil {
		return err
	}
	s.running.Add(1)
	if alone {
		s.alone.Store(true)
	}
	return nil
}

func (s *slots) give(alone bool) {
	if alone {
		s.alone.Store(false)
	}
	s.running.Add(-1)
	s.free.Release(s.weight(alone))
}

func (s *slots) weight(alone bool) int64 {
	if alone {
		return s.jobs
	}
	return 1
}

// Borrow takes a slot for a helper, if a core is idle.
func (s *slots) Borrow() bool {
	running := s.running.Add(1)
	lent := running <= s.cores
	if lent && !s.alone.Load() {
		lent = s.free.TryAcquire(1)
	}
	if !lent {
		s.running.Add(-1)
	}
	return lent
}

// Return gives back a helper's slot.
func (s *slots) Return() {
	s.running.Add(-1)
	if !s.alone.Load() {
		s.free.Release(1)
	}
}
