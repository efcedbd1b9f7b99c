package solve_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/test/kit/boardtest"
)

// withRepeats draws n boards, with disguised repeats both near and far, and some that are invalid.
func withRepeats(n int, seed uint64) []engine.Board {
	rng := rand.New(rand.NewPCG(seed, 0))
	boards := []engine.Board{boardtest.Must("###", "#1#", "###"), {}}
	for len(boards) < n {
		switch rng.IntN(6) {
		case 0:
			boards = append(boards, boards[rng.IntN(len(boards))].Orient(engine.Orientation(rng.IntN(8))))
		case 1:
			boards = append(boards, boards[len(boards)-1].Orient(engine.Orientation(rng.IntN(8))))
		default:
			boards = append(boards, boardtest.Level(rng))
		}
	}
	return boards
}

// wantSources checks that the first case of each puzzle has one source and its
// repeats another, and returns the number of each.
func wantSources(t *testing.T, answers []corpus.Answer, first, repeat corpus.Source) (firsts, repeats int64) {
	t.Helper()
	seen := map[engine.Key]bool{}
	for _, a := range answers {
		want := corpus.FromInspection
		if _, settled := a.Board.Inspect(); !settled && seen[a.Key] {
			want, repeats = repeat, repeats+1
		} else if !settled {
			want, firsts, seen[a.Key] = first, firsts+1, true
		}
		if a.Source != want {
			t.Fatalf("case %d has the source %s, want %s", a.Number, a.Source, want)
		}
	}
	return firsts, repeats
}

// The input is long enough for repeats to meet a search in progress, a result
// that waits to be saved, and one that is in the memo.
func TestEachPuzzleIsSearchedOnceWithAMemo(t *testing.T) {
	t.Parallel()
	boards := withRepeats(20_000, 1)
	p, spy := newSolver(t, newMemo(t))
	cold := solveAll(t, p, boards, judge)
	wantRight(t, cold, boards, judge.MaxMoves)
	distinct, _ := wantSources(t, cold, corpus.FromSearch, corpus.FromMemo)

	warm := solveAll(t, p, boards, judge)
	wantSources(t, warm, corpus.FromMemo, corpus.FromMemo)
	if spy.searches.Load() != distinct {
		t.Errorf("%d searches for %d puzzles", spy.searches.Load(), distinct)
	}
	for i := range warm {
		if warm[i].Source = cold[i].Source; warm[i] != cold[i] {
			t.Fatalf("a repeat gives %+v after %+v", warm[i], cold[i])
		}
	}
}

// A lateMemo holds back its reply about one key until it has saved something.
type lateMemo struct {
	store.Memo
	key   engine.Key
	saved chan struct{}
}

func (m lateMemo) Lookup(ctx context.Context, keys []engine.Key) ([]engine.Result, error) {
	results, err := m.Memo.Lookup(ctx, keys)
	if slices.Contains(keys, m.key) {
		<-m.saved
		time.Sleep(20 * time.Millisecond) // for the recorder to hear of it
	}
	return results, err
}

func (m lateMemo) Save(ctx context.Context, entries []store.Entry) (int, error) {
	defer func() { m.saved <- struct{}{} }()
	return m.Memo.Save(ctx, entries)
}

func TestARepeatThatAskedJustBeforeTheSaveIsNotSearched(t *testing.T) {
	t.Parallel()
	two := puzzles(2)
	// The first chunk has room for eight cases.
	boards := append(slices.Repeat(two[:1], 8), two[1], two[0])
	p, spy := newSolver(t, lateMemo{Memo: newMemo(t), key: two[1].Canonical().Key, saved: make(chan struct{}, 2)})
	wantSources(t, solveAll(t, p, boards, judge), corpus.FromSearch, corpus.FromMemo)
	if spy.searches.Load() != 2 {
		t.Errorf("%d searches for 2 puzzles", spy.searches.Load())
	}
}

func TestEveryCaseIsSearchedWithoutAMemo(t *testing.T) {
	t.Parallel()
	boards := withRepeats(1000, 2)
	p, spy := newSolver(t, nil)
	answers := solveAll(t, p, boards, judge)
	wantRight(t, answers, boards, judge.MaxMoves)
	if firsts, repeats := wantSources(t, answers, corpus.FromSearch, corpus.FromSearch); spy.searches.Load() != firsts+repeats {
		t.Errorf("%d searches for %d cases", spy.searches.Load(), firsts+repeats)
	}
}

func TestAnyOrderOfLimitsGivesTheLinesOfAColdRun(t *testing.T) {
	t.Parallel()
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 1))
		boards := withRepeats(60, seed)
		p, _ := newSolver(t, newMemo(t))
		for range 8 {
			limit := []int{0, 1, 2, 3, 4, 5, 6, 8, 11, 18, 30}[rng.IntN(11)]
			rng.Shuffle(len(boards), func(i, j int) { boards[i], boards[j] = boards[j], boards[i] })
			wantRight(t, solveAll(t, p, boards[:40], solve.Limits{MaxMoves: limit}), boards, limit)
		}
	}
}

func TestGivingUpIsSharedWithRepeatsAndNotRemembered(t *testing.T) {
	t.Parallel()
	board := puzzles(1)[0]
	boards := []engine.Board{board, board.Orient(3)}
	p, spy := newSolver(t, newMemo(t))
	var tries atomic.Int64
	spy.before = func(context.Context, engine.Board) error {
		tries.Add(1)
		return &solve.GaveUpError{Reason: "out of time"}
	}
	for _, a := range solveAll(t, p, boards, judge) {
		if a.Status != corpus.GaveUp || a.Error != "out of time" || tries.Load() != 1 {
			t.Errorf("got %+v after %d tries", a, tries.Load())
		}
	}
	spy.before = nil
	answers := solveAll(t, p, boards, judge)
	wantRight(t, answers, boards, judge.MaxMoves)
	wantSources(t, answers, corpus.FromSearch, corpus.FromMemo)
}

type brokenMemo struct {
	store.Memo
	reads, writes error
}

func (m brokenMemo) Lookup(ctx context.Context, keys []engine.Key) ([]engine.Result, error) {
	if m.reads != nil {
		return nil, m.reads
	}
	return m.Memo.Lookup(ctx, keys)
}

func (m brokenMemo) Save(context.Context, []store.Entry) (int, error) { return 0, m.writes }

func TestABrokenMemoCostsOneWarningAndNoAnswer(t *testing.T) {
	t.Parallel()
	broken := errors.New("broken")
	boards, memo := append(puzzles(1), withRepeats(1000, 3)...), newMemo(t)
	p, _ := newSolver(t, memo)
	solveAll(t, p, boards[:1], judge)

	for want, memo := range map[corpus.Source]brokenMemo{corpus.FromMemo: {memo, nil, broken}, corpus.FromSearch: {memo, broken, broken}} {
		var warnings []error
		p := solve.NewSolver(newPool(t, solve.PoolConfig{Jobs: jobs}), memo, func(err error) { warnings = append(warnings, err) })
		answers := solveAll(t, p, boards, judge)
		wantRight(t, answers, boards, judge.MaxMoves)
		if answers[0].Source != want || !slices.Equal(warnings, []error{broken}) {
			t.Errorf("the known board came from %s, want %s; warnings: %v", answers[0].Source, want, warnings)
		}
	}
}

func TestOneAgreesWithRun(t *testing.T) {
	t.Parallel()
	boards := withRepeats(60, 4)
	streamed, _ := newSolver(t, newMemo(t))
	single, _ := newSolver(t, newMemo(t))
	for _, want := range solveAll(t, streamed, boards, judge) {
		if got, err := single.One(t.Context(), want.Case, judge); err != nil || got != want {
			t.Fatalf("got %+v, %v, want %+v", got, err, want)
		}
	}
}
