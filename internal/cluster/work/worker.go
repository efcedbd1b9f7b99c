// Package work is the worker process behind the public package worker: it takes
// tasks, searches their boards, commits the results, and beats.
package work

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/outage"
	"github.com/fangems/fangems/internal/cluster/queue"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/version"
)

// A worker that is told to stop waits searchGrace for its searches, and then
// commitGrace for Postgres to take its results.
const (
	searchGrace = 2 * time.Second
	commitGrace = 4 * time.Second
)

// Config is the public worker.Config, with the settings of its pool whole.
type Config struct {
	Redis, Postgres string
	Pool            solve.PoolConfig
	Listen          string
	Logger          *slog.Logger
}

type worker struct {
	self      ledger.Worker // the fields that never change
	log       *slog.Logger
	ledger    *ledger.Ledger
	queue     *queue.Queue
	searcher  solve.Searcher
	gate      *semaphore.Weighted // a slot for each task, or all for one that runs alone
	metrics   *metrics
	commits   *committer
	runs      *runs
	contact   contact
	crowd     crowd
	claimable chan struct{} // signals that a task has outgrown a smaller worker

	redisUsable verdict // tasks can go in and come out
	redisShared verdict // the dispatcher uses the same Redis

	// Stopping goes in stages. First no new job starts, then searches are cut short.
	taking, searching context.Context //nolint:containedctx // asynq calls the handler, and they outlive each call
	stopTaking        context.CancelFunc
	stopSearching     context.CancelFunc

	failure sync.Once
	err     error
}

// Run is the public worker.Run.
func Run(ctx context.Context, config Config) error {
	log := cmp.Or(config.Logger, slog.Default())
	searches, err := solve.NewPool(config.Pool)
	if err != nil {
		return err
	}
	redisOptions, err := queue.ParseURL(config.Redis)
	if err != nil {
		return err
	}
	l, err := ledger.Open(ctx, config.Postgres, pgdb.Worker, log)
	if err != nil {
		return unlessStopped(ctx, err)
	}
	defer l.Close()
	q := queue.New(redisOptions, l.Installation, log)
	defer q.Close()
	if err := q.Check(ctx); err != nil {
		return unlessStopped(ctx, err)
	}

	host, _ := os.Hostname() // it is only for show
	settings := searches.Config()
	w := &worker{
		self: ledger.Worker{
			ID: ledger.NewWorkerID(), Host: host, PID: os.Getpid(),
			Version: version.String(), Kernel: settings.Kernel, Slots: settings.Jobs, Memory: settings.Memory, Redis: q.Place,
		},
		log:       log,
		ledger:    l,
		queue:     q,
		searcher:  searches,
		gate:      semaphore.NewWeighted(int64(settings.Jobs)),
		claimable: make(chan struct{}, 1),
	}
	w.commits = newCommitter(l, &w.crowd)
	w.runs = newRuns(w.commits.flush)
	w.metrics = newMetrics(w)
	w.taking, w.stopTaking = context.WithCancel(ctx)
	defer w.stopTaking()
	w.searching, w.stopSearching = context.WithCancel(context.WithoutCancel(ctx))
	defer w.stopSearching()

	if config.Listen != "" {
		stop, err := w.serve(ctx, config.Listen)
		if err != nil {
			return unlessStopped(ctx, err)
		}
		defer stop()
	}
	log.Info("worker started", "id", w.self.ID.String(), "version", w.self.Version, "jobs", settings.Jobs,
		"memory_mib", settings.Memory>>20, "kernel", settings.Kernel, "redis", q.Place, "queue", q.Name)
	w.work(context.WithoutCancel(ctx))
	log.Info("worker stopped", "searched", w.metrics.searched.Load())
	return w.err
}

func unlessStopped(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// work runs the worker's parts, and stops producers before consumers.
func (w *worker) work(ctx context.Context) {
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	beating, stopBeating := context.WithCancel(ctx)
	defer stopBeating()
	var committing, claiming, heart sync.WaitGroup
	committing.Go(func() { w.fail(w.commits.run(ctx)) })
	heart.Go(func() { w.heartbeat(beating) })
	heart.Go(w.watchRedis)
	heart.Go(w.compareRedis)
	claiming.Go(w.claimOutgrown)

	consumer, err := w.queue.Consume(w.self.Slots, handler{w})
	w.fail(err)
	w.logProgress() // until the worker is to stop

	w.log.Info("worker stopping")
	cut := time.AfterFunc(searchGrace, w.stopSearching)
	defer cut.Stop()
	if consumer != nil {
		consumer.Stop()
		w.runs.wait()
		consumer.Close()
	}
	claiming.Wait()
	giveUp := time.AfterFunc(commitGrace, abandon)
	defer giveUp.Stop()
	w.commits.close()
	committing.Wait()
	stopBeating()
	heart.Wait()
	if err := w.ledger.Leave(ctx, w.self.ID); err != nil {
		w.log.Warn("could not tell Postgres of leaving; any unfinished jobs will run elsewhere", "error", err)
	}
}

// fail stops the worker for its first error, if there is one.
func (w *worker) fail(err error) {
	if err != nil {
		w.failure.Do(func() { w.err = err })
		w.stopTaking()
		w.stopSearching()
	}
}

// logProgress logs the work of each minute that had some, until the worker is to stop.
func (w *worker) logProgress() {
	var last int64
	for outage.Sleep(w.taking, time.Minute) {
		if searched := w.metrics.searched.Load(); searched > last {
			w.log.Info("progress", "searched", searched, "in_last_minute", searched-last)
			last = searched
		}
	}
}
