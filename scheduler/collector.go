package scheduler

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/db/pgdb"
)

const (
	checkInterval = 500 * time.Millisecond // for workers
	// Workers that are missing for the first of these are warned of, and for the
	// second fail a request. Any sooner, one may only be starting or restarting.
	warnPatience, requestPatience = checkInterval, 3 * time.Second
)

// Collect yields a batch's answers in order, each as soon as all before it are
// there. The unfinished cases of a cancelled batch are pending. An error is the
// last thing yielded: it wraps [ErrLoading] if the input's end is not there and
// cannot be waited for.
//
// While it waits it rides out any outage of Postgres, and logs a warning when no
// worker is up. It changes nothing, so it can be stopped and run again.
func (c *Cluster) Collect(ctx context.Context, id string, options CollectOptions) iter.Seq2[corpus.Answer, error] {
	if options.NoWait {
		return c.batches.Collect(ctx, id, options)
	}
	warned := false
	return c.await(ctx, id, options, warnPatience, func(stall error) error {
		if stall != nil && !warned {
			c.ledger.Log.Warn("the batch is waiting, since "+stall.Error(), "batch", id)
		}
		warned = stall != nil
		return nil
	})
}

// await collects through outages. Before each wait it tells onStall why the
// batch has had no worker for longer than patience, or nil.
func (c *Cluster) await(ctx context.Context, id string, options CollectOptions, patience time.Duration, onStall func(error) error) iter.Seq2[corpus.Answer, error] {
	w := &collector{batchStore: c.store, patience: patience, checked: time.Now()}
	callers := options.BeforeWait
	options.BeforeWait = func(b Batch) error {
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

// A collector is the store as one caller that waits for answers sees it.
type collector struct {
	batchStore
	patience time.Duration

	checked      time.Time // when workers were last looked for
	tried        bool      // some worker was using Postgres then
	missingSince time.Time // zero while one is at work
	stall        error
}

// Page waits for Postgres for as long as it is out.
func (c *collector) Page(ctx context.Context, id batch.ID, position int64, withCases bool) (page batch.Page, err error) {
	err = c.Retry(ctx, "collect", func() error {
		page, err = c.Ledger.Page(ctx, id, position, withCases)
		if err != nil {
			c.noteOutage()
		}
		return err
	})
	return page, err
}

// noteOutage puts off the next look for workers, who need time to return too.
func (c *collector) noteOutage() {
	c.checked = time.Now().Add(2 * cluster.Lease)
	c.noteNoStall()
}

func (c *collector) noteNoStall() {
	c.missingSince = time.Time{}
	c.stall = nil
}

func (c *collector) checkWorkers(ctx context.Context) {
	if time.Since(c.checked) < checkInterval {
		return
	}
	c.checked = time.Now()
	beating, trying, err := c.WorkerActivity(ctx)
	keepsTrying := trying && c.tried // one that is starting also connects a moment before it beats
	c.tried = trying
	switch {
	case err != nil: // the next read reports it, if it lasts
		c.noteOutage()
	case beating:
		c.noteNoStall()
	case c.missingSince.IsZero():
		c.missingSince = c.checked
	case c.checked.Sub(c.missingSince) < c.patience:
	case errors.Is(c.DB.CheckWritable(ctx), pgdb.ErrReadOnly):
		c.stall = pgdb.ErrReadOnly
	case keepsTrying:
		c.stall = batch.ErrWorkersStalled
	default:
		c.stall = batch.ErrNoWorkers
	}
}
