package scheduler

import (
	"context"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/wire"
	"github.com/fangems/fangems/scheduler/internal/ledger"
)

const (
	// loadPatience is how long an enqueuer waits for Postgres to come back. Nothing
	// has been promised yet, so a longer outage is an error.
	loadPatience = 30 * time.Second

	// With no worker up, the queue is filled to so many tasks, with up to mostOfferedJobs for a batch.
	firstTasks = 2048
)

// Submit streams cases into a new batch, and returns once the batch needs
// nothing more of this process. Workers start on it while it loads. After an
// error there is no batch. A call of cases.Next that blocks must end with ctx.
func (c *Cluster) Submit(ctx context.Context, cases corpus.Cases, options SubmitOptions) (Batch, error) {
	// Leaving cheap boards out of the memo would have this one process search them all.
	if options.Remember == solve.RememberAuto {
		options.Remember = RememberAll
	}
	return c.batches.Submit(ctx, cases, options)
}

// batchStore is the cluster as a [batch.Store].
type batchStore struct {
	*ledger.Ledger
	ping func(context.Context) error
}

func (s batchStore) Create(ctx context.Context, r batch.Record, options SubmitOptions) (batch.Loader, error) {
	if err := s.ping(ctx); err != nil {
		return nil, err
	}
	// With no worker up, nobody else clears away what a dead enqueuer left.
	if _, err := s.DeleteAbandoned(ctx, 2*loadPatience); err != nil {
		s.Log.Debug("abandoned batches are left to the dispatcher", "error", err)
	}
	e := &enqueuer{ledger: s.Ledger, id: r.ID}
	return e, e.persist(ctx, "create", func() error { return s.Ledger.Create(ctx, r, options) })
}

// An enqueuer stores one batch.
type enqueuer struct {
	ledger *ledger.Ledger
	id     batch.ID
}

func (e *enqueuer) persist(ctx context.Context, activity string, try func() error) error {
	deadline := time.Now().Add(loadPatience)
	mayPass := func(err error) bool { return cluster.MayPass(err) && time.Now().Before(deadline) }
	return e.ledger.Outages.Retry(ctx, activity, mayPass, try)
}

func (e *enqueuer) Lookup(ctx context.Context, keys []engine.Key) (results []engine.Result, err error) {
	err = e.persist(ctx, "look up", func() error {
		results, err = e.ledger.Memo.Lookup(ctx, keys)
		return err
	})
	return results, err
}

func (e *enqueuer) Add(ctx context.Context, page batch.NewPage) error {
	return e.persist(ctx, "store", func() error { return e.ledger.AddPage(ctx, e.id, page) })
}

func (e *enqueuer) Touch(ctx context.Context) error { return e.ledger.Touch(ctx, e.id) }

func (e *enqueuer) Seal(ctx context.Context, total int64, input wire.Input) (sealed batch.Record, err error) {
	err = e.persist(ctx, "seal", func() error {
		sealed, err = e.ledger.Seal(ctx, e.id, total, input)
		return err
	})
	if err != nil || sealed.Ended != nil {
		return sealed, err
	}
	if err := e.offerFirstTasks(ctx); err != nil {
		e.ledger.Log.Debug("the batch's first tasks are left to the dispatcher", "error", err)
	}
	return sealed, nil
}

func (*enqueuer) Close() {}

// offerFirstTasks stands in for the dispatcher if there is none, so that tasks wait in Redis for the first worker.
func (e *enqueuer) offerFirstTasks(ctx context.Context) error {
	if dispatched, err := e.ledger.HasDispatcher(ctx); dispatched || err != nil {
		return err
	}
	ahead, err := e.ledger.Backlog(ctx)
	if err != nil {
		return err
	}
	b, err := e.ledger.Batch(ctx, e.id)
	if err != nil {
		return err
	}
	f := feeder{ledger: e.ledger, urgent: ahead.Depth > 0 && isShort(b.Total-b.Finished, guessedJobTime)}
	room := min(firstTasks-ahead.Depth, mostOfferedJobs/b.Pack)
	for moved := true; moved && f.offered < room; {
		moved, err = f.feedFromPages(ctx, &b, room-f.offered)
	}
	return err
}
