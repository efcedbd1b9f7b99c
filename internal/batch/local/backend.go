// Package local is the server's backend when there is no cluster. It
// searches in this process, and keeps batches in a SQLite file, from which they
// resume after a restart or a crash.
package local

import (
	"cmp"
	"context"
	"database/sql"
	"embed"
	"io/fs"
	"log/slog"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/db/sqlitedb"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/version"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/store"
)

// applicationID spells "FGba" in the file's header.
const applicationID = 0x46476261

//go:embed migrations/*.sql
var migrationFiles embed.FS

// Config says what a [Backend] works with.
type Config struct {
	Path     string     // of the file of batches
	Memo     store.Memo // nil means none
	MemoPath string     // only to measure it
	Search   solve.PoolConfig
	Logger   *slog.Logger
}

// A Backend is safe for concurrent use. Its methods for batches behave as those of [scheduler.Cluster] do.
type Backend struct {
	db                      *sqlitedb.DB
	path, memoPath          string
	logger                  *slog.Logger
	worker                  scheduler.Worker
	searches                *searches
	forRequests, forBatches *solve.Solver
	memo                    store.Memo

	stop      context.CancelFunc
	work      sync.WaitGroup
	reviewDue chan struct{}
	uploads   sync.Map // the IDs of the batches that this process is loading

	mu         sync.Mutex
	runners    map[string]*runner
	changed    chan struct{} // closed and replaced after each write
	complained time.Time
}

// Open resumes the file's running batches, and works on batches until [Backend.Close].
func Open(ctx context.Context, config Config) (*Backend, error) {
	jobs := cmp.Or(config.Search.Jobs, runtime.GOMAXPROCS(0))
	searches, err := newSearches(config.Search, jobs)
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
	host, _ := os.Hostname() // it is only shown
	b := &Backend{
		db: db, path: config.Path, memoPath: config.MemoPath, logger: config.Logger, searches: searches,
		worker:    scheduler.Worker{ID: "embedded", Host: host, PID: os.Getpid(), Version: version.String(), Kernel: searches.kernel, Jobs: jobs, Started: time.Now().UTC()},
		reviewDue: make(chan struct{}, 1), runners: map[string]*runner{}, changed: make(chan struct{}),
	}
	var warned sync.Once
	solver := solve.NewSolver(searches.pool, config.Memo, func(err error) {
		warned.Do(func() { b.logger.Warn("going on without saving to the memo", "error", err) })
	})
	b.memo = config.Memo
	b.forRequests = solver.Sharing(searches, jobs)
	b.forBatches = solver.Sharing(searches.forBatches(), jobs)

	ctx, b.stop = context.WithCancel(context.WithoutCancel(ctx))
	b.work.Go(func() { b.supervise(ctx) })
	return b, nil
}

// Close stops the searches, saves what they have found, and closes the file.
func (b *Backend) Close() error {
	b.stop()
	b.work.Wait()
	return b.db.Fail("close", b.db.Close())
}

// Mode is "embedded".
func (*Backend) Mode() string { return "embedded" }

// Memo returns nil if there is none.
func (b *Backend) Memo() store.Memo { return b.memo }

// Solve is [solve.Pipeline.Run].
func (b *Backend) Solve(ctx context.Context, cases corpus.Cases, limits solve.Limits, out solve.Output) error {
	return b.forRequests.Run(ctx, cases, limits, out)
}

// Ping checks that the file can be read.
func (b *Backend) Ping(ctx context.Context) error {
	return b.db.Fail("read", b.db.Reader.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM batches)").Scan(new(bool)))
}

// Status describes this process as the only worker, and the unfinished cases
// of the running batches as its queue.
func (b *Backend) Status(ctx context.Context) (scheduler.Status, error) {
	batches, err := b.Batches(ctx)
	if err != nil {
		return scheduler.Status{}, err
	}
	status := scheduler.Status{Batches: batches, Workers: []scheduler.Worker{b.worker}, Queue: &scheduler.Queue{}}
	status.Workers[0].Searching, status.Workers[0].Searched = b.searches.running(), b.searches.finished.Load()
	status.Bytes = scheduler.Bytes{Memo: diskUse(b.memoPath), Batches: diskUse(b.path)}
	status.Bytes.Total = status.Bytes.Memo + status.Bytes.Batches
	err = b.db.Reader.QueryRowContext(ctx, "SELECT coalesce(sum(total - finished), 0), coalesce(? - min(round_at), 0) / 1e3 FROM batches WHERE state = 'running'",
		time.Now().UnixMilli()).Scan(&status.Queue.Depth, &status.Queue.OldestWaitSeconds)
	return status, b.db.Fail("read", err)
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

// write runs a transaction, and then wakes whoever waits for a change.
func (b *Backend) write(ctx context.Context, do func(*sql.Tx) error) error {
	if err := b.db.Write(ctx, do); err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	close(b.changed)
	b.changed = make(chan struct{})
	return nil
}

// nextChange returns a channel that the next write closes.
func (b *Backend) nextChange() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.changed
}

func queryAll[T any](ctx context.Context, db *sql.DB, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var item T
		if err := scan(rows, &item); err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, rows.Err()
}
