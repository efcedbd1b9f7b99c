package engine_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/engine/internal/bundle"
	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/test/kit/boardtest"
)

func mixedBoards(seed uint64) []engine.Board {
	return slices.Concat(
		boardtest.Boards(boardtest.Level, 150, seed),
		boardtest.Boards(boardtest.Judge, 40, seed),
		boardtest.Boards(boardtest.Wild(7, 8), 200, seed),
		boardtest.Boards(boardtest.Wild(5, 34), 20, seed))
}

func judgeLine(r engine.Result, limit int) string {
	if r.Within(limit) == engine.Solved {
		return r.Moves[0]
	}
	return "-1"
}

func TestCorpora(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"published20", "modest200"} {
		boards, answers := readCorpus(t, name)
		onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
			for i, b := range boards {
				if got := judgeLine(search(t, s, b, 18), 18); got != answers[i] {
					t.Errorf("%s, case %d: got %s, want %s", name, i+1, got, answers[i])
				}
			}
		})
	}
}

func TestUnsolvableIsNotBeyondLimit(t *testing.T) {
	t.Parallel()
	boards, _ := readCorpus(t, "published20")
	onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
		for _, n := range []int{3, 13, 15} {
			if got := search(t, s, boards[n-1], 18); got.Outcome != engine.Unsolvable {
				t.Errorf("case %d: got %+v, want unsolvable", n, got)
			}
		}
		for n, moves := range map[int]string{8: "RDRULDRURULURDRDLUL", 12: "LRLDRULDRULDLULRULD"} {
			if got := search(t, s, boards[n-1], 18); got != (engine.Result{Outcome: engine.BeyondLimit, Depth: 18}) {
				t.Errorf("case %d: got %+v, want nothing within 18", n, got)
			}
			for _, limit := range []int{19, 20, 0, 1 << 30} {
				if got := search(t, s, boards[n-1], limit).Moves[0]; got != moves {
					t.Errorf("case %d, limit %d: got %q, want %s", n, limit, got, moves)
				}
			}
		}
	})
}

func TestSearchAgreesWithAPlainOne(t *testing.T) {
	t.Parallel()
	var solvers []*engine.Solver
	for _, kernel := range engine.Kernels() {
		solvers = append(solvers, newSolver(t, engine.Options{Kernel: kernel}))
	}
	seen := map[engine.Outcome]int{}
	for i, b := range mixedBoards(1) {
		limit := []int{18, 0, 1, 2, 5, 9}[i%6]
		outcome, moves := plainSearch(b, limit, 3000)
		seen[outcome]++
		if outcome == engine.Unknown {
			continue
		}
		got := search(t, solvers[0], b, limit)
		// Pruning may prove a board unsolvable sooner than the plain search can.
		if got.Moves[0] != moves || got.Outcome != outcome && (outcome != engine.BeyondLimit || got.Outcome != engine.Unsolvable) {
			t.Fatalf("limit %d: got %+v, want %v %q for\n%v", limit, got, outcome, moves, b)
		}
		for _, s := range solvers[1:] {
			if other := search(t, s, b, limit); other != got {
				t.Fatalf("kernels differ: %+v and %+v for\n%v", got, other, b)
			}
		}
	}
	if min(seen[engine.Solved], seen[engine.Unsolvable], seen[engine.BeyondLimit]) < 30 {
		t.Errorf("the boards cover too little: %v", seen)
	}
}

// Near its limit a wide search drops states, which must change no answer and
// must never pass for a proof that there is none.
func TestEveryLimitAgreesWithADeeperSearch(t *testing.T) {
	t.Parallel()
	onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
		wide := 0
		for _, b := range slices.Concat(mixedBoards(2), boardtest.Boards(boardtest.Judge, 60, 3)) {
			deep := search(t, s, b, 14)
			if deep.Outcome != engine.Solved {
				continue
			}
			if _, err := s.SearchNarrow(t.Context(), b, max(deep.Depth-1, 1)); errors.Is(err, engine.ErrPositions) {
				wide++
			}
			for limit := max(deep.Depth-3, 1); limit <= deep.Depth+1; limit++ {
				want := deep
				if limit < deep.Depth {
					want = engine.Result{Outcome: engine.BeyondLimit, Depth: limit}
				}
				if got := search(t, s, b, limit); got != want {
					t.Fatalf("limit %d: got %+v, want %+v for\n%v", limit, got, want, b)
				}
			}
		}
		if wide != 9 {
			t.Errorf("%d boards have a wide layer two moves before their end, want 9", wide)
		}
	})
}

func TestUnsolvableHoldsAtAnyDepth(t *testing.T) {
	t.Parallel()
	s, proved := newSolver(t, engine.Options{}), 0
	for i, b := range mixedBoards(4) {
		if search(t, s, b, 1+i%12).Outcome != engine.Unsolvable {
			continue
		}
		switch outcome, moves := plainSearch(b, 0, 1500); outcome {
		case engine.Solved:
			t.Fatalf("called unsolvable, yet %s solves\n%v", moves, b)
		case engine.Unsolvable:
			proved++
		default:
		}
	}
	if proved < 50 {
		t.Errorf("only %d claims were checked to the end", proved)
	}
}

func TestOneSearchAnswersAllDisguises(t *testing.T) {
	t.Parallel()
	s, solved := newSolver(t, engine.Options{}), 0
	for _, b := range slices.Concat(boardtest.Boards(boardtest.Level, 30, 5), boardtest.Boards(boardtest.Wild(6, 7), 60, 5)) {
		form := b.Canonical()
		result := search(t, s, form.Board, 10)
		if result.Outcome == engine.Solved {
			solved++
		}
		for _, disguise := range boardtest.Disguises(b) {
			own := disguise.Canonical()
			if own.Key != form.Key || own.Board != form.Board {
				t.Fatalf("these have different keys:\n%v\n%v", b, disguise)
			}
			if _, want := plainSearch(disguise, 10, 1<<20); result.Moves[own.Orientation] != want {
				t.Fatalf("got %q, want %q for\n%v", result.Moves[own.Orientation], want, disguise)
			}
		}
	}
	if solved < 25 {
		t.Errorf("only %d boards were solved", solved)
	}
}

// The search of one orientation, which the corpora check, is the reference here.
func TestWideSearchesAnswerAllOrientations(t *testing.T) {
	t.Parallel()
	dense, answers := readCorpus(t, "dense20")
	onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
		if got := search(t, s, dense[15], 13).Moves[0]; got != answers[15] {
			t.Fatalf("got %q, want %s", got, answers[15])
		}
		// So many states are expanded in parts, with looks for a goal between them.
		if got := layer(s, len(answers[15])-2); got != 3183 {
			t.Errorf("%d states are two moves before the end, want 3183", got)
		}
		for _, b := range append(boardtest.Boards(boardtest.Judge, 40, 6), dense[15]) {
			all := search(t, s, b, 13)
			for o, moves := range all.Moves {
				if own := search(t, s, b.Orient(engine.Orientation(o)), 13); own.Outcome != all.Outcome || own.Moves[0] != moves {
					t.Fatalf("orientation %d: got %v %q, want %v %q for\n%v", o, all.Outcome, moves, own.Outcome, own.Moves[0], b)
				}
			}
		}
	})
}

// With keys of zero, the hash ignores a word whenever half of it is empty.
// All solvers share the keys, so this test runs alone.
func TestEqualHashesAreNotEqualStates(t *testing.T) {
	boards := boardtest.Boards(boardtest.Level, 200, 7)
	for _, name := range engine.Kernels() {
		s := newSolver(t, engine.Options{Kernel: name})
		// A goal ends the last layer at a point that depends on the hash.
		inWholeLayers := func() int {
			_, end := s.General().Graph.Layer(s.General().Graph.Depth())
			return end
		}
		for _, b := range boards {
			b = thickWalled(b)
			if _, known := b.Inspect(); known {
				continue
			}
			want := search(t, s, b, 18)
			states := inWholeLayers()
			keys := bundle.HashKeys
			clear(bundle.HashKeys[:])
			got := search(t, s, b, 18)
			bundle.HashKeys = keys
			if got != want || inWholeLayers() != states {
				t.Fatalf("%s: got %+v in %d states, want %+v in %d for\n%v", name, got, inWholeLayers(), want, states, b)
			}
		}
	}
}

func TestLargestBoards(t *testing.T) {
	t.Parallel()
	rows := slices.Repeat([]string{"#" + strings.Repeat(" ", 32) + "#"}, 18)
	rows[0], rows[17] = strings.Repeat("#", 34), strings.Repeat("#", 34)
	rows[1] = "#1" + strings.Repeat(" ", 29) + "@2#"
	rows[8] = "#  3         #     3        #    #"
	rows[16] = "#2" + strings.Repeat(" ", 30) + "1#"
	onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
		for o := range engine.Orientation(engine.Orientations) {
			b := boardtest.Must(rows...).Orient(o)
			outcome, want := plainSearch(b, 18, 1<<20)
			if got := search(t, s, b, 18).Moves[0]; outcome != engine.Solved || got != want {
				t.Errorf("orientation %d: got %q, want %v %q", o, got, outcome, want)
			}
		}
	})
}

// countdown ends after it has been asked so many times.
type countdown struct {
	context.Context //nolint:containedctx // it is a context
	left            int
}

func (c *countdown) Err() error {
	c.left--
	if c.left < 0 {
		return context.Canceled
	}
	return nil
}

// A search looks at its context before each bundle, or each two that hold the same states.
func TestSearchStopsOnItsContext(t *testing.T) {
	t.Parallel()
	boards, answers := readCorpus(t, "dense20")
	onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
		got, err := s.Search(&countdown{t.Context(), 20}, boards[0], 0)
		if !errors.Is(err, context.Canceled) || got != (engine.Result{}) || s.States() > 20*2*int64(s.General().Player.Lanes()) {
			t.Errorf("got %+v and %v after %d states", got, err, s.States())
		}
		if got := search(t, s, boards[14], 18).Moves[0]; got != answers[14] {
			t.Errorf("the next search gave %q, want %s", got, answers[14])
		}
	})
}

func TestALongSearchPauses(t *testing.T) {
	t.Parallel()
	boards, _ := readCorpus(t, "dense20")
	pauses := int64(0)
	s := newSolver(t, engine.Options{Pause: func() { pauses++ }})
	search(t, s, boards[15], 13)
	if pauses < s.States()/(2*kernel.MaxLanes) {
		t.Errorf("a search paused %d times in %d states", pauses, s.States())
	}
	pauses = 0
	const positions = 20_000
	err := s.Explore(t.Context(), boards[15], positions, func(*engine.Exploration) {})
	if !errors.Is(err, engine.ErrPositions) || pauses < positions/kernel.MaxLanes {
		t.Errorf("an exploration paused %d times, and gave %v", pauses, err)
	}
}

// tardy is past its deadline, but ends only once someone waits for it.
type tardy struct {
	context.Context //nolint:containedctx // it is a context
	end             context.CancelFunc
}

func (c tardy) Deadline() (time.Time, bool) { return time.Unix(1, 0), true }

func (c tardy) Done() <-chan struct{} {
	c.end()
	return c.Context.Done()
}

func TestSearchDoesNotWaitForALateTimer(t *testing.T) {
	t.Parallel()
	ctx, end := context.WithCancel(t.Context())
	defer end()
	if got, err := newSolver(t, engine.Options{}).Search(tardy{ctx, end}, walled("1 1"), 18); err == nil {
		t.Errorf("got %+v after the deadline", got)
	}
}

func TestSearchKeepsToItsBudget(t *testing.T) {
	t.Parallel()
	hard, _ := readCorpus(t, "dense20")
	easy, answers := readCorpus(t, "published20")
	const bytes = 1 << 20
	budget := engine.NewBudget(bytes)
	s := newSolver(t, engine.Options{Budget: budget})

	got, err := s.Search(t.Context(), hard[9], 18)
	if !errors.Is(err, engine.ErrMemory) || got != (engine.Result{}) {
		t.Errorf("got %+v and %v, want ErrMemory", got, err)
	}
	if s.Held() > bytes || s.Held() < bytes/3 || s.Held()+budget.Shared().Free() != bytes {
		t.Errorf("it holds %d and leaves %d of %d bytes", s.Held(), budget.Shared().Free(), bytes)
	}
	if s.Release(); s.Held() != 0 || budget.Shared().Free() != bytes {
		t.Errorf("after Release it holds %d and leaves %d of %d bytes", s.Held(), budget.Shared().Free(), bytes)
	}
	if got := search(t, s, easy[0], 18).Moves[0]; got != answers[0] {
		t.Errorf("the next search gave %q, want %s", got, answers[0])
	}
}

func TestNegativeLimit(t *testing.T) {
	t.Parallel()
	if _, err := newSolver(t, engine.Options{}).Search(t.Context(), boardtest.Must("#####", "#1 1#", "#####"), -1); err == nil {
		t.Error("a limit of -1 was accepted")
	}
}
