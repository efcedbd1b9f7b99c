// Package local is the server's backend when there is no cluster. It searches
// in this process, and keeps batches in a SQLite file, from which they resume
// after a restart or a crash.
package local

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/db/sqlitedb"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/store"
)

// applicationID spells "FGba" in the file's header.
const applicationID = 0x46476261

//go:embed migrations/*.sql
var migrationFiles embed.FS

// Config says what a [Backend] works with.
type Config struct {
	Path     string     // of the file of batches
	Stray    string     // if not "", another such file, whose batches are moved into that one
	Memo     store.Memo // nil means none
	MemoPath string     // only to measure it
	Search   solve.PoolConfig
	Logger   *slog.Logger // hears of a lasting failure again and again
}

// A Backend is safe for concurrent use.
type Backend struct {
	*batch.Service

	config Config
	file   *file
	worker batch.Worker
	pool   *solve.Pool

	stop       context.CancelFunc
	background sync.WaitGroup
}

// Open resumes the file's running batches, and works on batches until [Backend.Close].
func Open(ctx context.Context, config Config) (*Backend, error) {
	config.Search.TakeTurns = true
	pool, err := solve.NewPool(config.Search)
	if err != nil {
		return nil, err
	}
	migrations, err := fs.Sub(migrationFiles, "migrations")
	if err != nil {
		return nil, err
	}
	db, err := sqlitedb.Open(ctx, config.Path, sqlitedb.Schema{Name: "file of batches", ID: applicationID, Migrations: migrations, Durable: true})
	if err != nil {
		return nil, err
	}
	if err := adoptStray(ctx, db, config); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	b := &Backend{config: config, pool: pool}
	host, _ := os.Hostname() // it is only shown
	b.worker = batch.Worker{
		ID: "embedded", Host: host, PID: os.Getpid(), Version: batch.ProgramVersion(),
		Kernel: pool.Config().Kernel, Jobs: pool.Config().Jobs, Memory: pool.Config().Memory, Started: time.Now().UTC(),
	}
	solver := solve.NewSolver(pool, config.Memo, func(err error) { config.Logger.Warn("going on without the memo", "error", err) })
	b.file = &file{
		db:        db,
		solver:    solver.Shared(),
		reviewDue: make(chan struct{}, 1),
		runners:   map[batch.ID]*runner{},
	}
	b.Service = batch.NewService(b.file)

	ctx, b.stop = context.WithCancel(context.WithoutCancel(ctx))
	b.background.Go(func() { b.supervise(ctx) })
	return b, nil
}

// Close stops the searches, saves what they have found, and closes the file.
func (b *Backend) Close() error {
	b.stop()
	b.background.Wait()
	return b.file.db.Fail("close", b.file.db.Close())
}

// Mode is "embedded".
func (*Backend) Mode() string { return "embedded" }

// Memo returns nil if there is none.
func (b *Backend) Memo() store.Memo { return b.config.Memo }

// Solve is [solve.Solver.Run].
func (b *Backend) Solve(ctx context.Context, cases corpus.Cases, limits solve.Limits, out solve.Output) error {
	return b.file.solver.Run(ctx, cases, limits, out)
}

// Pool returns the pool at whose slots requests and batches take turns.
func (b *Backend) Pool() *solve.Pool { return b.pool }

// Ping checks that the file can be read.
func (b *Backend) Ping(ctx context.Context) error {
	return b.file.queryRow(ctx, "SELECT EXISTS (SELECT 1 FROM batches)", nil, new(bool))
}

// Status describes this process as the only worker, and the unfinished cases
// of the running batches as its queue.
func (b *Backend) Status(ctx context.Context) (batch.Status, error) {
	batches, err := b.Batches(ctx)
	if err != nil {
		return batch.Status{}, err
	}
	worker := b.worker
	worker.Searching, worker.Searched = b.pool.Activity()
	bytes := batch.Bytes{Memo: diskUse(b.config.MemoPath), Batches: diskUse(b.config.Path)}
	bytes.Total = bytes.Memo + bytes.Batches
	var queue batch.Queue
	err = b.file.queryRow(ctx, "SELECT coalesce(sum(total - finished), 0), coalesce(? - min(round_at), 0) / 1e3 FROM batches WHERE state = 'running'",
		[]any{now()}, &queue.Depth, &queue.OldestWaitSeconds)
	return batch.Status{Batches: batches, Workers: []batch.Worker{worker}, Queue: &queue, Bytes: bytes}, err
}

// diskUse is the size of a SQLite file with its log, or 0 if there is none.
func diskUse(path string) (bytes int64) {
	for _, name := range []string{path, path + "-wal"} {
		if info, err := os.Stat(name); err == nil {
			bytes += info.Size()
		}
	}
	return bytes
}
