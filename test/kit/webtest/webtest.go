// Package webtest runs a real server on either backend, for the tests of the API and of the page.
package webtest

import (
	"context"
	"log/slog"
	"net"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/fangems/fangems/internal/batch/local"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/web"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/store/postgres"
	"github.com/fangems/fangems/store/sqlite"
	"github.com/fangems/fangems/test/kit/testserver"
	"github.com/fangems/fangems/worker"
)

const (
	// Jobs is the number of searches that a worker, or an embedded batch, runs at once.
	Jobs = 2
	// Patience is how long a test waits for anything.
	Patience = 2 * time.Minute
)

// Options say what to start. The move limit is always 18.
type Options struct {
	web.Config
	Cluster  bool
	NoWorker bool
	Postgres *testserver.Postgres // a cluster's own, which the test may stop; nil means a shared one
	Dir      string               // of an embedded server's files; "" means a new one
}

// A Server is stopped when its test ends.
type Server struct {
	URL      string
	Backend  web.Backend
	Gate     *Gate
	Redis    *testserver.Redis // on a cluster
	Postgres string            // likewise
	// Stop shuts the server down, and closes its backend.
	Stop func()
}

// Start starts a server on loopback.
func Start(tb testing.TB, options Options) *Server {
	tb.Helper()
	s := &Server{Gate: newGate()}
	background := context.Background()
	open := s.openEmbedded
	if options.Cluster {
		open = s.openCluster
	}
	closeBackend := open(background, tb, options)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(tb, err)
	s.URL = "http://" + listener.Addr().String()
	options.Limits.MaxMoves = 18
	stop := run(background, tb, func(ctx context.Context) error { return web.New(s.Backend, options.Config).Serve(ctx, listener) })
	s.Stop = sync.OnceFunc(func() {
		stop()
		closeBackend()
	})
	tb.Cleanup(s.Stop)
	return s
}

func (s *Server) openEmbedded(ctx context.Context, tb testing.TB, options Options) (closeBackend func()) {
	if options.Dir == "" {
		options.Dir = tb.TempDir()
	}
	memoPath := filepath.Join(options.Dir, "memo.db")
	memo, err := sqlite.Open(ctx, memoPath)
	must(tb, err)
	backend, err := local.Open(ctx, local.Config{
		Path: filepath.Join(options.Dir, "batches.db"), Memo: memo, MemoPath: memoPath,
		Search: solve.PoolConfig{Jobs: Jobs, Wrap: s.Gate.wrap}, Logger: slog.New(slog.NewTextHandler(tb.Output(), nil)),
	})
	must(tb, err)
	s.Backend = backend
	return func() {
		must(tb, backend.Close())
		must(tb, memo.Close())
	}
}

func (s *Server) openCluster(ctx context.Context, tb testing.TB, options Options) (closeBackend func()) {
	s.Redis = testserver.NewRedis(tb)
	quiet := slog.New(slog.DiscardHandler)
	var database string
	if options.Postgres == nil {
		database = testserver.NewDatabase(tb)
	} else {
		database = options.Postgres.URL()
	}
	_, err := postgres.Migrate(ctx, database)
	must(tb, err)
	client, err := scheduler.Open(ctx, scheduler.Config{Redis: s.Redis.URL(), Postgres: database, Logger: quiet})
	must(tb, err)
	s.Backend, s.Postgres = client, database
	if options.NoWorker {
		return client.Close
	}
	stopWorker := run(ctx, tb, func(ctx context.Context) error {
		return worker.Run(ctx, worker.Config{Redis: s.Redis.URL(), Postgres: database, Jobs: Jobs, Wrap: s.Gate.wrap, Logger: quiet})
	})
	Eventually(tb, "the worker to join", func() bool {
		workers, err := client.Workers(ctx)
		return err == nil && len(workers) > 0
	})
	return func() {
		s.Gate.Open()
		stopWorker()
		client.Close()
	}
}

func run(ctx context.Context, tb testing.TB, work func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan error, 1)
	go func() { ended <- work(ctx) }()
	return func() {
		cancel()
		if err := <-ended; err != nil {
			tb.Error(err)
		}
	}
}

// Eventually waits for something that no event announces.
func Eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("still waiting for %s", what)
		}
	}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
