// Package worker runs a cluster's jobs.
//
// A worker takes messages from Redis, claims their tasks in Postgres, runs their
// jobs, and commits the results in groups. Workers may join, leave or die at any
// time. They elect one of themselves to dispatch as well.
package worker

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/internal/outage"
	"github.com/fangems/fangems/internal/solve"
)

const (
	// A worker that is told to stop waits searchGrace for its searches, and then
	// commitGrace for Postgres to take its results.
	searchGrace = 2 * time.Second
	commitGrace = 4 * time.Second

	// fewWorkers may each do their routines as often as one alone would.
	fewWorkers = 4
)

// Config sets up a worker. The zero Config uses the whole machine, and the
// servers of docker-compose.yml.
type Config struct {
	Redis    string // a redis://, rediss://, unix:// or redis-sentinel:// URL
	Postgres string // anything that pgx accepts

	Jobs   int    // searches at once; 0 means one for each core
	Memory int64  // bytes for all searches together; 0 means half of what the machine or container allows
	Kernel string // "" means the fastest

	Listen string       // where to serve /metrics, /healthz and /readyz; "" means nowhere
	Logger *slog.Logger // nil means [slog.Default]

	// Wrap is for this module's tests and benchmarks, which hold or delay searches with it.
	Wrap func(solve.Searcher) solve.Searcher
}

type worker struct {
	*cluster.Conn
	id       cluster.WorkerID
	host     string
	pool     *solve.Pool
	settings solve.PoolConfig
	metrics  *metrics

	slots     *semaphore.Weighted // one for each group of tasks, or all for one that runs alone
	aloneTurn *semaphore.Weighted // is held with the claim of a task that runs alone
	claims    claims
	gatherer  gatherer
	loaded    loadedBatches
	commits   *committer
	health    health
	workers   atomic.Int64 // in the cluster, as of the last beat
	allSlots  atomic.Int64 // likewise

	// Stopping goes in stages. First no new job starts, then searches are cut
	// short, and last the results that Postgres has not taken are dropped.
	taking, searching, reporting             context.Context //nolint:containedctx // asynq calls the handler, and they outlive each call
	stopTaking, stopSearching, stopReporting context.CancelFunc

	failure sync.Once
	err     error
}

// Run works until ctx ends. It then finishes or hands back its jobs, and returns nil.
//
// It fails if Redis or Postgres cannot be used at the start, and outlasts
// any later outage. It also hands its jobs back and fails if it meets a schema
// or a task that is newer than it knows.
func Run(ctx context.Context, config Config) error {
	pool, err := solve.NewPool(solve.PoolConfig{Jobs: config.Jobs, Memory: config.Memory, Kernel: config.Kernel, Wrap: config.Wrap})
	if err != nil {
		return err
	}
	conn, err := cluster.Open(ctx, config.Redis, config.Postgres, pgdb.Worker, config.Logger)
	if err != nil {
		return unlessStopped(ctx, err)
	}
	defer conn.Close()
	if err := conn.Queue.Check(ctx); err != nil {
		return unlessStopped(ctx, err)
	}
	conn.Queue.WarnOfEviction(ctx)

	w := newWorker(ctx, conn, pool)
	defer w.stopReporting()
	defer w.stopTaking()
	if config.Listen != "" {
		stop, err := w.serve(ctx, config.Listen)
		if err != nil {
			return unlessStopped(ctx, err)
		}
		defer stop()
	}
	w.Log.Info("worker started", "id", w.id.String(), "version", batch.ProgramVersion(), "jobs", w.settings.Jobs,
		"memory_mib", w.settings.Memory>>20, "kernel", w.settings.Kernel, "redis", w.Queue.Place, "queue", w.Queue.Ordinary)
	w.work(context.WithoutCancel(ctx))
	w.Log.Info("worker stopped", "searched", w.metrics.searched.Load())
	return w.err
}

func newWorker(ctx context.Context, conn *cluster.Conn, pool *solve.Pool) *worker {
	w := &worker{
		Conn:      conn,
		id:        cluster.WorkerID(1 + rand.Int64N(1<<48-1)),
		pool:      pool,
		settings:  pool.Config(),
		slots:     semaphore.NewWeighted(int64(pool.Config().Jobs)),
		aloneTurn: semaphore.NewWeighted(1),
	}
	w.host, _ = os.Hostname() // it is only for show
	w.metrics = newMetrics(w)
	w.taking, w.stopTaking = context.WithCancel(ctx)
	w.reporting, w.stopReporting = context.WithCancel(context.WithoutCancel(ctx))
	w.searching, w.stopSearching = context.WithCancel(w.reporting)
	return w
}

func unlessStopped(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// work runs the worker's parts, and stops producers before consumers.
func (w *worker) work(ctx context.Context) {
	beating, stopBeating := context.WithCancel(ctx)
	defer stopBeating()
	w.commits = startCommitter(w)
	joined := make(chan struct{})
	var loops sync.WaitGroup
	loops.Go(func() { w.heartbeat(beating, sync.OnceFunc(func() { close(joined) })) })
	loops.Go(w.watchRedis)
	loops.Go(w.logProgress)

	// A claim is only as good as its worker's heartbeat, so none is made before the first.
	var messages *consumer
	select {
	case <-joined:
		messages = startConsumer(w)
	case <-w.taking.Done():
	}
	<-w.taking.Done()

	w.Log.Info("worker stopping")
	defer time.AfterFunc(searchGrace, w.stopSearching).Stop()
	defer time.AfterFunc(searchGrace+commitGrace, w.stopReporting).Stop()
	messages.stop()
	w.claims.close()
	messages.close()
	w.commits.close()
	stopBeating()
	loops.Wait()
	w.leave(ctx)
}

// fail stops the worker for its first error, if there is one.
func (w *worker) fail(err error) {
	if err != nil {
		w.failure.Do(func() { w.err = err })
		w.stopTaking()
		w.stopSearching()
	}
}

// spread lengthens the interval of something that every worker does, up to a
// limit, so that all together do it no more often than a few would.
func (w *worker) spread(interval, longest time.Duration) time.Duration {
	shared := interval * time.Duration(w.workers.Load()) / fewWorkers
	return min(max(shared, interval), longest)
}

// logProgress logs the work of each minute that had some, until the worker is to stop.
func (w *worker) logProgress() {
	var last int64
	for outage.Sleep(w.taking, time.Minute) {
		if searched := w.metrics.searched.Load(); searched > last {
			w.Log.Info("progress", "searched", searched, "in_last_minute", searched-last)
			last = searched
		}
	}
}
