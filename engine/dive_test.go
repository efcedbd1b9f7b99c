package engine_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/engine/internal/memory"
	"github.com/fangems/fangems/engine/internal/search/breadth"
	"github.com/fangems/fangems/engine/internal/search/dive"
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
	t.Parallel()
	boards := slices.Concat(boardtest.Boards(boardtest.Judge, 150, 1), boardtest.Boards(boardtest.Wild(8, 12), 100, 2),
		boardtest.Boards(boardtest.Dense, 4, 3))
	limits := []int{13, 12, 8, 11}
	plain := newSolver(t, engine.Options{})
	diveFrom(plain, math.MaxInt)
	var want []engine.Result
	for i, b := range boards {
		want = append(want, search(t, plain, b, limits[i%len(limits)]))
	}

	for _, kernel := range engine.Kernels() {
		t.Run(kernel, func(t *testing.T) {
			t.Parallel()
			cores := new(fickleCores)
			s := newSolver(t, engine.Options{Kernel: kernel, Cores: cores})
			dived := map[engine.Outcome]int{}
			putOff := 0
			for i, b := range boards {
				b = thickWalled(b)
				limit := limits[i%len(limits)]
				from := breadth.Thresholds{Layer: []int{2, 9, 70, 600, 5}[i%5], Bytes: []int{0, 1 << 15, 1 << 22}[i%3]}
				from.Reach = []int{18, 18, 18, 18, 9, 6, 1}[i%7] // the rest is a move at a time
				s.General().DiveFrom = from
				if got := search(t, s, b, limit); got != want[i] {
					t.Fatalf("limit %d: got %+v, want %+v for\n%v", limit, got, want[i], b)
				}
				if s.States() > stored(s) {
					dived[want[i].Outcome]++
					if layer(s, s.General().Graph.Depth()-1) >= from.Layer { // it could have started sooner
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

// The boards are wide enough to fill bundles both ways, so that every pruning takes part.
func TestDivesAgreeWithAPlainSearchInEveryOrientation(t *testing.T) {
	t.Parallel()
	boards := solvedBoards(t, 90, 400, 800)
	if len(boards) < 3 {
		t.Errorf("only %d boards are wide enough", len(boards))
	}
	for b, want := range boards {
		for o := range want.Moves {
			_, want.Moves[o] = plainSearch(b.Orient(engine.Orientation(o)), 18, math.MaxInt)
		}
		onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
			for _, from := range []int{2, 100, math.MaxInt} {
				diveFrom(s, from)
				checkEachOrientation(t, s, b, want)
			}
		})
	}
}

// A dive with too large a sample would take an unsolvable board for one beyond the limit.
func TestASampleIsNewStatesOfItsLayer(t *testing.T) {
	t.Parallel()
	const limit = 12
	onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
		diveFrom(s, math.MaxInt)
		general := s.General()
		dives := dive.Search{Budget: general.Budget, Player: general.Player, Graph: &general.Graph, Progress: &general.Progress}
		defer dives.Release()
		all, many := 0, 0
		for _, b := range boardtest.Boards(boardtest.Judge, 200, 5) {
			b = thickWalled(b)
			if search(t, s, b, limit).Outcome != engine.BeyondLimit {
				continue
			}
			width := layer(s, limit-2)
			general.Graph.Layers = general.Graph.Layers[:6] // as they were after four moves
			general.Progress.Reset()
			d, err := dives.Start(t.Context(), 1, limit)
			if err != nil {
				t.Fatal(err)
			}
			if tails, err := d.Finish(t.Context(), true); len(tails) > 0 || err != nil || d.Sampled() > width {
				t.Fatalf("got %v, %v and a sample of %d from a layer of %d for\n%v", tails, err, d.Sampled(), width, b)
			}
			if d.Sampled() == width {
				all++
			}
			if d.Sampled() >= 100 {
				many++
			}
		}
		if all == 0 || many == 0 {
			t.Errorf("%d dives kept their whole layer, and %d kept many", all, many)
		}
	})
}

func TestDiveNeedsLittleMemoryAndSharesItsWork(t *testing.T) {
	t.Parallel()
	boards, answers := readCorpus(t, "dense20")
	hardest := boards[9]
	const bytes = 16 << 20
	budget := engine.NewBudget(bytes)
	cores := new(fickleCores)
	s := newSolver(t, engine.Options{Budget: budget, Cores: cores})
	if got := judgeLine(search(t, s, hardest, 18), 18); got != answers[9] {
		t.Errorf("got %s, want %s", got, answers[9])
	}
	if cores.lent.Load() == 0 || cores.out.Load() != 0 {
		t.Errorf("it borrowed %d cores and kept %d", cores.lent.Load(), cores.out.Load())
	}
	// A bounded search stores its layers whole, as one with no dive would have to.
	whole := newSolver(t, engine.Options{Budget: engine.NewBudget(2 * bytes)})
	if _, err := whole.SearchBriefly(t.Context(), hardest, 18, math.MaxInt); !errors.Is(err, engine.ErrMemory) {
		t.Errorf("with no dive and twice the memory: got %v, want ErrMemory", err)
	}
	if s.Held()+budget.Shared().Free() != bytes {
		t.Errorf("it holds %d and leaves %d of %d bytes", s.Held(), budget.Shared().Free(), bytes)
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
	const bytes = 4 << 20
	// search has a neighbour until it has gone so deep.
	search := func(b engine.Board, neighbour int, depth int) error {
		budget := engine.NewBudget(bytes)
		s := newSolver(t, engine.Options{Budget: budget})
		defer s.Release()
		account := &memory.Account{Budget: budget.Shared()}
		var held memory.Arena[byte]
		held.Reserve(account, neighbour)
		defer held.Release(account)
		_, err := s.Search(polledContext{t.Context(), func() {
			if s.Depth() >= depth {
				held.Release(account)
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
			for _, neighbour := range []int{bytes / 2, bytes * 5 / 8} {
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
