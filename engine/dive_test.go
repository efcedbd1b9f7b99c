package engine_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/boardtest"
)

// fickleCores lends up to three cores, and refuses every fifth request.
type fickleCores struct{ asked, out, lent atomic.Int64 }

func (c *fickleCores) Borrow() bool {
	out := c.out.Add(1)
	asked := c.asked.Add(1)
	if out > 3 || asked%5 == 0 {
		c.out.Add(-1)
		return false
	}
	c.lent.Add(1)
	return true
}

func (c *fickleCores) Return() { c.out.Add(-1) }

// The outcome must be the same too: a dive may not lose a proof that there is no solution.
func TestDiveAgreesWithBreadthFirstSearch(t *testing.T) {
	boards := slices.Concat(boardtest.Boards(boardtest.Judge, 150, 1), boardtest.Boards(boardtest.Wild(8, 12), 100, 2),
		boardtest.Boards(boardtest.Dense, 4, 3))
	limits := []int{13, 12, 8, 11}
	engine.DiveFrom(t, math.MaxInt)
	plain := newSolver(t, engine.Options{})
	var want []engine.Result
	for i, b := range boards {
		want = append(want, search(t, plain, b, limits[i%len(limits)]))
	}

	for _, kernel := range engine.Kernels() {
		t.Run(kernel, func(t *testing.T) {
			cores := new(fickleCores)
			s := newSolver(t, engine.Options{Kernel: kernel, Cores: cores})
			dived := map[engine.Outcome]int{}
			putOff := 0
			for i, b := range boards {
				b = thickWalled(b)
				limit := limits[i%len(limits)]
				engine.DiveFrom(t, []int{2, 9, 70, 600, 5}[i%5])
				engine.PutOffDivesUpTo([]int{0, 1 << 15, 1 << 22}[i%3])
				if got := search(t, s, b, limit); got != want[i] {
					t.Fatalf("limit %d: got %+v, want %+v for\n%v", limit, got, want[i], b)
				}
				if s.States() > int64(s.Stored()) {
					dived[want[i].Outcome]++
					if s.PutOffADive() {
						putOff++
					}
				}
				checkUnturned(t, s, b, limit, want[i])
			}
			if min(dived[engine.Solved], dived[engine.BeyondLimit], dived[engine.Unsolvable]) == 0 || putOff < 10 {
				t.Errorf("the dives cover too little: %v, with %d put off", dived, putOff)
			}
			if cores.out.Load() != 0 {
				t.Errorf("%d cores were not returned", cores.out.Load())
			}
		})
	}
}

// A dive that counts too many witnesses would take an unsolvable board for one beyond the limit.
func TestWitnessesAreNewStatesOfTheirLayer(t *testing.T) {
	const limit = 12
	onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
		all, many := 0, 0
		for _, b := range boardtest.Boards(boardtest.Judge, 200, 5) {
			b = thickWalled(b)
			engine.DiveFrom(t, math.MaxInt)
			if search(t, s, b, limit).Outcome != engine.BeyondLimit {
				continue
			}
			width := s.Layer(limit - 2)
			engine.DiveFrom(t, 10)
			s.ForgetDive()
			search(t, s, b, limit)
			left := s.Witnesses()
			if left > width {
				t.Fatalf("%d witnesses are left of a layer of %d for\n%v", left, width, b)
			}
			if left == width {
				all++
			}
			if left >= 100 {
				many++
			}
		}
		if all == 0 || many == 0 {
			t.Errorf("%d dives kept their whole layer, and %d kept many", all, many)
		}
	})
}

func TestDiveNeedsLittleMemoryAndSharesItsWork(t *testing.T) {
	boards, answers := readCorpus(t, "dense20")
	hardest := boards[9]
	const bytes = 16 << 20
	budget := engine.NewBudget(bytes)
	cores := new(fickleCores)
	s := newSolver(t, engine.Options{Budget: budget, Cores: cores})
	if got := judgeLine(search(t, s, hardest, 18), 18); got != answers[9] {
		t.Errorf("got %s, want %s", got, answers[9])
	}
	if s.States() < 5*int64(s.Stored()) || cores.lent.Load() == 0 || cores.out.Load() != 0 {
		t.Errorf("it stored %d of %d states, borrowed %d cores and kept %d", s.Stored(), s.States(), cores.lent.Load(), cores.out.Load())
	}
	if s.Held()+budget.Free() != bytes {
		t.Errorf("it holds %d and leaves %d of %d bytes", s.Held(), budget.Free(), bytes)
	}
}

// cancellingCores ends a context when it lends a core.
type cancellingCores struct {
	fickleCores
	cancel context.CancelFunc
}

func (c *cancellingCores) Borrow() bool {
	c.cancel()
	return c.fickleCores.Borrow()
}

func TestAnInterruptedDiveProvesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cores := &cancellingCores{cancel: cancel}
	boards, _ := readCorpus(t, "dense20")
	got, err := newSolver(t, engine.Options{Cores: cores}).Search(ctx, boards[9], 18)
	if !errors.Is(err, context.Canceled) || got != (engine.Result{}) || cores.out.Load() != 0 {
		t.Errorf("got %+v and %v, with %d cores kept", got, err, cores.out.Load())
	}
}

func TestOnlyACrowdedSearchBlamesOthers(t *testing.T) {
	boards, _ := readCorpus(t, "dense20")
	budget := engine.NewBudget(1 << 20)
	first, second := newSolver(t, engine.Options{Budget: budget}), newSolver(t, engine.Options{Budget: budget})
	if _, err := first.Search(t.Context(), boards[9], 0); !errors.Is(err, engine.ErrMemory) || errors.Is(err, engine.ErrCrowded) {
		t.Errorf("alone: got %v, want ErrMemory", err)
	}
	if _, err := second.Search(t.Context(), boards[9], 0); !errors.Is(err, engine.ErrMemory) || !errors.Is(err, engine.ErrCrowded) {
		t.Errorf("beside the first: got %v, want ErrCrowded", err)
	}
}

// A polledContext calls a function whenever a search looks at it.
type polledContext struct {
	context.Context
	poll func()
}

func (c polledContext) Err() error {
	c.poll()
	return nil
}

// A search that is refused a dive's memory goes on breadth-first, and may fail when the neighbour has long gone.
func TestANeighbourIsBlamedAfterItHasGone(t *testing.T) {
	const bytes = 4 << 20
	// search has a neighbour until it has gone so deep.
	search := func(b engine.Board, neighbour int64, depth int) error {
		budget := engine.NewBudget(bytes)
		s := newSolver(t, engine.Options{Budget: budget, Kernel: "portable"})
		defer s.Release()
		budget.Hold(neighbour)
		_, err := s.Search(polledContext{t.Context(), func() {
			if s.Depth() >= depth {
				budget.Hold(-neighbour)
				neighbour = 0
			}
		}}, b, 14)
		return err
	}
	boards, _ := readCorpus(t, "dense20")
	crowded := 0
	for i, b := range boards[:6] {
		if search(b, 0, 0) != nil {
			continue
		}
		for depth := 9; depth <= 11; depth++ {
			for _, neighbour := range []int64{bytes / 2, bytes * 5 / 8} {
				if err := search(b, neighbour, depth); errors.Is(err, engine.ErrCrowded) {
					crowded++
				} else if err != nil {
					t.Errorf("board %d, beside %d bytes up to move %d: %v", i, neighbour, depth, err)
				}
			}
		}
	}
	if crowded == 0 {
		t.Error("no search was crowded")
	}
}
