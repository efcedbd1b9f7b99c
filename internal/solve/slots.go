package solve

import (
	"context"
	"math"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

// wholeBudget is the weight of a search that shares the memory with no other.
const wholeBudget = math.MaxInt32

// slots bound the searches of a pool and their helpers. They are the
// [engine.Cores] of its solvers.
//
// The semaphores are fair. So a search that wants to be alone is not starved,
// and no slot is lent to a helper while a search waits for one.
type slots struct {
	free    *semaphore.Weighted
	memory  *semaphore.Weighted // held by each search that has begun, even while it is paused
	cores   int64
	running atomic.Int64 // searches and helpers
	waiting atomic.Int64 // for either semaphore
}

func newSlots(jobs, cores int) *slots {
	return &slots{free: semaphore.NewWeighted(int64(jobs)), memory: semaphore.NewWeighted(wholeBudget), cores: int64(cores)}
}

// enter waits for a share of the memory, which is 1 or wholeBudget, and then for a slot.
func (s *slots) enter(ctx context.Context, share int64) error {
	s.waiting.Add(1)
	defer s.waiting.Add(-1)
	if err := s.memory.Acquire(ctx, share); err != nil {
		return err
	}
	if err := s.free.Acquire(ctx, 1); err != nil {
		s.memory.Release(share)
		return err
	}
	s.running.Add(1)
	return nil
}

func (s *slots) leave(share int64) {
	s.Return()
	s.memory.Release(share)
}

// yield gives up a slot, and waits for one behind all who want one. That takes
// no longer than their turns, so it needs no context.
func (s *slots) yield() {
	s.waiting.Add(1)
	defer s.waiting.Add(-1)
	s.Return()
	_ = s.free.Acquire(context.Background(), 1)
	s.running.Add(1)
}

// Borrow takes a slot for a helper, if a core is idle.
func (s *slots) Borrow() bool {
	lent := s.running.Add(1) <= s.cores && s.free.TryAcquire(1)
	if !lent {
		s.running.Add(-1)
	}
	return lent
}

// Return gives back a slot.
func (s *slots) Return() {
	s.running.Add(-1)
	s.free.Release(1)
}
