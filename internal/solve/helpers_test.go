package solve_test

import (
	"context"
	"io"
	"path/filepath"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/store/sqlite"
	"github.com/fangems/fangems/test/kit/boardtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var judge = solve.Limits{MaxMoves: 18}

// A source is a stream whose nth board, from 0, comes from a function.
type source struct {
	board func(n int) (engine.Board, error)
	read  atomic.Int64
}

func (s *source) Files() []corpus.File { return nil }

func (s *source) Next() (corpus.Case, error) {
	n := int(s.read.Load())
	board, err := s.board(n)
	if err != nil {
		return corpus.Case{}, err
	}
	s.read.Add(1)
	if board == (engine.Board{}) {
		return corpus.Case{Number: n + 1, Invalid: "no board"}, nil
	}
	return corpus.Case{Number: n + 1, Board: board}, nil
}

func from(boards []engine.Board) *source {
	return &source{board: func(n int) (engine.Board, error) {
		if n == len(boards) {
			return engine.Board{}, io.EOF
		}
		return boards[n], nil
	}}
}

// A spy counts searches, and lets a test step in before each.
type spy struct {
	before   func(context.Context, engine.Board) error
	searches atomic.Int64
}

func (s *spy) wrap(pool solve.Searcher) solve.Searcher {
	return solve.SearchFunc(func(ctx context.Context, b engine.Board, limits solve.Limits) (engine.Result, solve.Effort, error) {
		if s.before != nil {
			if err := s.before(ctx, b); err != nil {
				return engine.Result{}, solve.Effort{}, err
			}
		}
		result, effort, err := pool.Search(ctx, b, limits)
		if err == nil {
			s.searches.Add(1)
		}
		return result, effort, err
	})
}

const jobs = 3

func newPool(tb testing.TB, config solve.PoolConfig) *solve.Pool {
	tb.Helper()
	pool, err := solve.NewPool(config)
	if err != nil {
		tb.Fatal(err)
	}
	return pool
}

func newSolver(tb testing.TB, memo store.Memo) (*solve.Solver, *spy) {
	tb.Helper()
	s := new(spy)
	pool := newPool(tb, solve.PoolConfig{Jobs: jobs, Wrap: s.wrap})
	return solve.NewSolver(pool, memo, func(err error) { tb.Error(err) }).Shared(), s
}

func newMemo(tb testing.TB) store.Memo {
	tb.Helper()
	memo, err := sqlite.Open(tb.Context(), filepath.Join(tb.TempDir(), "memo.db"))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { memo.Close() })
	return memo
}

func collect(into *[]corpus.Answer) solve.Output {
	return solve.Output{Write: func(a corpus.Answer) error {
		*into = append(*into, a)
		return nil
	}}
}

func solveAll(tb testing.TB, p *solve.Solver, boards []engine.Board, limits solve.Limits) (answers []corpus.Answer) {
	tb.Helper()
	if err := p.Run(tb.Context(), from(boards), limits, collect(&answers)); err != nil {
		tb.Fatal(err)
	}
	if len(answers) != len(boards) {
		tb.Fatalf("%d answers for %d boards", len(answers), len(boards))
	}
	return answers
}

// direct is the judge's line for a board, with no pipeline, memo or canonical form.
func direct(tb testing.TB, solver *engine.Solver, board engine.Board, limit int) string {
	tb.Helper()
	if board == (engine.Board{}) {
		return "invalid"
	}
	result, err := solver.Search(tb.Context(), board, limit)
	if err != nil {
		tb.Fatal(err)
	}
	if result.Within(limit) != engine.Solved {
		return "-1"
	}
	return result.Moves[0]
}

func wantRight(tb testing.TB, answers []corpus.Answer, boards []engine.Board, limit int) {
	tb.Helper()
	solver, err := engine.NewSolver(engine.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	for i, a := range answers {
		if want := direct(tb, solver, boards[i], limit); a.Number != i+1 || a.Board != boards[i] || a.JudgeLine() != want {
			tb.Fatalf("answer %d at limit %d is %+v, want %q", i+1, limit, a, want)
		}
	}
}

// puzzles returns n distinct canonical boards that each need a search.
func puzzles(n int) []engine.Board {
	var boards []engine.Board
	seen := map[engine.Key]bool{}
	for _, b := range boardtest.Boards(boardtest.Level, 2*n, 5) {
		form := b.Canonical()
		if _, settled := b.Inspect(); !settled && !seen[form.Key] {
			seen[form.Key], boards = true, append(boards, form.Board)
		}
	}
	return boards[:n]
}
