package batch_test

import (
	"context"
	"iter"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/batch/local"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/web"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/store/sqlite"
	"github.com/fangems/fangems/test/kit/clustertest"
	"github.com/fangems/fangems/worker"
)

func TestMain(m *testing.M) { clustertest.Main(m) }

var check = clustertest.Check

// A subject is a store under its service, with two search slots.
type subject struct {
	web.Backend
	t *testing.T

	mu   sync.Mutex
	hard map[engine.Key]func(context.Context, solve.Limits) error
}

// onEachStore is the conformance suite's runner.
func onEachStore(t *testing.T, test func(t *testing.T, s *subject)) {
	t.Parallel()
	for name, open := range map[string]func(*testing.T, solve.PoolConfig) web.Backend{"local": openLocal, "cluster": openCluster} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := &subject{t: t, hard: map[engine.Key]func(context.Context, solve.Limits) error{}}
			s.Backend = open(t, solve.PoolConfig{Jobs: 2, Wrap: s.intercept})
			test(t, s)
		})
	}
}

func openLocal(t *testing.T, pool solve.PoolConfig) web.Backend {
	dir := t.TempDir()
	memo, err := sqlite.Open(t.Context(), filepath.Join(dir, "memo.db"))
	check(t, err)
	t.Cleanup(func() { check(t, memo.Close()) })
	logger := slog.New(slog.NewTextHandler(t.Output(), nil))
	backend, err := local.Open(t.Context(), local.Config{Path: filepath.Join(dir, "batches.db"), Memo: memo, Search: pool, Logger: logger})
	check(t, err)
	t.Cleanup(func() { check(t, backend.Close()) })
	return backend
}

func openCluster(t *testing.T, pool solve.PoolConfig) web.Backend {
	in := clustertest.New(t)
	client, err := scheduler.Open(t.Context(), scheduler.Config{Redis: in.Redis.URL(), Postgres: in.Postgres, Logger: in.Logger})
	check(t, err)
	t.Cleanup(client.Close)
	ended := make(chan error)
	go func() {
		ended <- worker.Run(t.Context(), worker.Config{Redis: in.Redis.URL(), Postgres: in.Postgres, Jobs: pool.Jobs, Wrap: pool.Wrap, Logger: in.Logger})
	}()
	t.Cleanup(func() { check(t, <-ended) })
	return client
}

// before runs ahead of each search of a board, and its error ends the search. Nil takes it away.
func (s *subject) before(b engine.Board, step func(context.Context, solve.Limits) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hard[b.Canonical().Key] = step
}

func (s *subject) intercept(searcher solve.Searcher) solve.Searcher {
	return solve.SearchFunc(func(ctx context.Context, b engine.Board, limits solve.Limits) (engine.Result, solve.Effort, error) {
		s.mu.Lock()
		step := s.hard[b.Canonical().Key]
		s.mu.Unlock()
		if step != nil {
			if err := step(ctx, limits); err != nil {
				return engine.Result{}, solve.Effort{}, err
			}
		}
		return searcher.Search(ctx, b, limits)
	})
}

func forEver(ctx context.Context, _ solve.Limits) error {
	<-ctx.Done()
	return ctx.Err()
}

func giveUp(reason string) func(context.Context, solve.Limits) error {
	return func(context.Context, solve.Limits) error { return &solve.GaveUpError{Reason: reason} }
}

func (s *subject) submit(boards ...engine.Board) string {
	s.t.Helper()
	b, err := s.Submit(s.t.Context(), clustertest.Cases(boards...), batch.SubmitOptions{MaxMoves: 18, Pack: 1 + len(boards)/100})
	check(s.t, err)
	return b.ID
}

func (s *subject) describe(id string) batch.Batch {
	s.t.Helper()
	b, err := s.Batch(s.t.Context(), id)
	check(s.t, err)
	return b
}

func (s *subject) answers(id string) []corpus.Answer {
	s.t.Helper()
	return all(s.t, s.Collect(s.t.Context(), id, batch.CollectOptions{}))
}

// unanswered lists the statuses that are no answers, with a dot for each that is one.
func (s *subject) unanswered(id string) string {
	s.t.Helper()
	var words []string
	for _, a := range s.answers(id) {
		if a.Status.Answered() {
			a.Status = "."
		}
		words = append(words, string(a.Status))
	}
	return strings.Join(words, " ")
}

func all[T any](t *testing.T, items iter.Seq2[T, error]) (list []T) {
	t.Helper()
	for item, err := range items {
		check(t, err)
		list = append(list, item)
	}
	return list
}

func lastError[T any](items iter.Seq2[T, error]) (last error) {
	for _, err := range items {
		last = err
	}
	return last
}
