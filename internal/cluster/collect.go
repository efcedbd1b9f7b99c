package cluster

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/internal/solve"
)

const (
	checkInterval = 500 * time.Millisecond // for workers
	// Workers that are missing for the first of these are warned of, and for the
	// second fail a request. Any sooner, one may only be starting or restarting.
	warnPatience, requestPatience = checkInterval, 3 * time.Second

	// requestLifetime bounds what a request leaves if its server dies.
	requestLifetime = 24 * time.Hour
	cleanupTimeout  = 10 * time.Second
)

// Collect is the service's, but while it waits it rides out any outage of
// Postgres, and warns once each time that no worker can work.
func (c *Client) Collect(ctx context.Context, id string, options batch.CollectOptions) iter.Seq2[corpus.Answer, error] {
	if options.NoWait {
		return c.Service.Collect(ctx, id, options)
	}
	warned := false
	return c.await(ctx, id, options, warnPatience, func(stall error) error {
		if stall != nil && !warned {
			c.log.Warn("the batch is waiting, since "+stall.Error(), "batch", id)
		}
		warned = stall != nil
		return nil
	})
}

// Solve answers cases through a batch that no list shows. Deleting it is what stops its searches.
func (c *Client) Solve(ctx context.Context, cases corpus.Cases, limits solve.Limits, out solve.Output) error {
	request := batch.SubmitOptions{MaxMoves: limits.MaxMoves, Timeout: limits.Timeout, Remember: limits.Remember, Lifetime: requestLifetime}
	b, err := c.Submit(ctx, cases, request)
	if err != nil {
		return err
	}
	defer func() {
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
		defer cancel()
		if err := c.Delete(cleanup, b.ID); err != nil {
			c.log.Warn("a request's batch stays until it expires", "batch", b.ID, "error", err)
		}
	}()
	options := batch.CollectOptions{BeforeWait: func(batch.Batch) error { return out.Flush() }}
	fail := func(stall error) error { return stall }
	return batch.WriteAll(c.await(ctx, b.ID, options, requestPatience, fail), out.Write)
}

// await collects through outages. Before each wait it tells onStall why the
// batch has had no worker for longer than patience, or nil.
func (c *Client) await(ctx context.Context, id string, options batch.CollectOptions, patience time.Duration, onStall func(error) error) iter.Seq2[corpus.Answer, error] {
	w := &waitingStore{batchStore: c.store(), patience: patience, checked: time.Now()}
	callers := options.BeforeWait
	options.BeforeWait = func(b batch.Batch) error {
		if callers != nil {
			if err := callers(b); err != nil {
				return err
			}
		}
		if b.Finished < b.Total {
			w.checkWorkers(ctx)
		}
		return onStall(w.stall)
	}
	return batch.NewService(w).Collect(ctx, id, options)
}

// A waitingStore is the store of one collector that waits for answers.
type waitingStore struct {
	batchStore
	patience time.Duration

	checked      time.Time // when workers were last looked for
	missingSince time.Time // zero while one is at work
	stall        error
}

// Page waits for Postgres for as long as it is out.
func (w *waitingStore) Page(ctx context.Context, id batch.ID, position int64, withCases bool) (page batch.Page, err error) {
	err = w.Retry(ctx, "collect", func() error {
		page, err = w.Ledger.Page(ctx, id, position, withCases)
		if err != nil {
			w.noteOutage()
		}
		return err
	})
	return page, err
}

// noteOutage puts off the next look for workers, who need time to return too.
func (w *waitingStore) noteOutage() {
	w.checked = time.Now().Add(2 * ledger.Lease)
	w.missingSince, w.stall = time.Time{}, nil
}

func (w *waitingStore) checkWorkers(ctx context.Context) {
	if time.Since(w.checked) < checkInterval {
		return
	}
	w.checked = time.Now()
	beating, trying, err := w.WorkerActivity(ctx)
	switch {
	case err != nil: // the next read reports it, if it lasts
		w.noteOutage()
	case beating:
		w.missingSince, w.stall = time.Time{}, nil
	case w.missingSince.IsZero():
		w.missingSince = w.checked
	case w.checked.Sub(w.missingSince) < w.patience:
	case errors.Is(w.CheckWritable(ctx), pgdb.ErrReadOnly):
		w.stall = pgdb.ErrReadOnly
	case trying:
		w.stall = batch.ErrWorkersStalled
	default:
		w.stall = batch.ErrNoWorkers
	}
}
