package scheduler

import (
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/outage"
	"github.com/fangems/fangems/internal/cluster/wire"
)

const (
	pollInterval = 500 * time.Millisecond // in case a notification is lost
	// However often the batch changes, a collector rests between reads, for a
	// fiftieth of the time that it has been waiting.
	shortestRest, longestRest = 2 * time.Millisecond, 100 * time.Millisecond
	checkInterval             = 500 * time.Millisecond // for workers
)

// CollectOptions say how to collect. The zero value waits for every answer.
type CollectOptions struct {
	From   int64 // the position of the first case wanted, from 0
	NoWait bool  // yield an unfinished case as pending

	// BeforeWait, if not nil, is called before each wait with the batch's
	// counts. It is the place to flush output. Its error ends the collection.
	BeforeWait func(Batch) error
}

// Collect yields a batch's answers in order, each as soon as all before it are
// there. The unfinished cases of a cancelled batch are pending. An error is the
// last thing yielded: it wraps [ErrLoading] if the input's end is not there and
// cannot be waited for.
//
// While it waits it rides out any outage of Postgres, and logs a warning when no
// worker is up. It changes nothing, so it can be stopped and run again.
func (c *Cluster) Collect(ctx context.Context, id string, options CollectOptions) iter.Seq2[corpus.Answer, error] {
	return func(yield func(corpus.Answer, error) bool) {
		number, err := ledger.ParseBatchID(id)
		if err == nil {
			col := &collector{Cluster: c, id: number, options: options, next: max(options.From, 0), stopWatching: func() {}}
			defer func() { col.stopWatching() }()
			err = col.run(ctx, yield)
		}
		if err != nil {
			yield(corpus.Answer{}, about(id, err))
		}
	}
}

type collector struct {
	*Cluster
	id      ledger.BatchID
	options CollectOptions

	next  int64           // the position to yield next
	first int64           // that of cases[0]
	cases []corpus.Answer // the page that holds next, once it has been read

	changed      <-chan struct{}
	stopWatching func()
	watching     time.Time // since when
	checked      time.Time // for workers
	misses       int       // checks in a row that found none
}

func (c *collector) run(ctx context.Context, yield func(corpus.Answer, error) bool) error {
	for {
		polled := time.Now()
		b, err := c.read(ctx)
		if err != nil {
			return err
		}
		final := c.options.NoWait || b.Cancelled
		if final && !b.Sealed {
			return ErrLoading
		}
		if c.next >= b.Total && b.Sealed {
			return nil
		}
		ready := c.ready(final)
		for i := range ready {
			if !yield(ready[i], nil) {
				return nil
			}
		}
		switch c.next += int64(len(ready)); {
		case len(ready) > 0 && c.next == c.first+int64(len(c.cases)):
			c.cases = nil
		case b.Ended != nil:
			return fmt.Errorf("the answer at position %d is missing: %w", c.next, wire.ErrDamaged)
		default:
			if err := c.wait(ctx, b, polled); err != nil {
				return err
			}
		}
	}
}

// read brings the current page up to date.
func (c *collector) read(ctx context.Context) (ledger.Batch, error) {
	var page ledger.Page
	mayPass := func(err error) bool { return !c.options.NoWait && ledger.MayPass(err) }
	err := c.ledger.Outages.Retry(ctx, "collect", mayPass, func() (err error) {
		if page, err = c.ledger.Page(ctx, c.id, c.next, c.cases == nil); err != nil {
			c.checked, c.misses = time.Now().Add(2*ledger.Lease), 0 // the workers need time to return too
		}
		return err
	})
	if err != nil || page.Size == 0 {
		return page.Batch, err
	}
	if c.cases == nil {
		if c.cases, err = decodeCases(page); err != nil {
			return page.Batch, err
		}
		c.first = page.First
	}
	fillIn(c.cases, page)
	return page.Batch, nil
}

// ready returns the cases from next on that can be yielded.
func (c *collector) ready(pendingToo bool) []corpus.Answer {
	if c.cases == nil {
		return nil
	}
	rest := c.cases[c.next-c.first:]
	for i := range rest {
		if rest[i].Status == corpus.Pending && !pendingToo {
			return rest[:i]
		}
	}
	return rest
}

func (c *collector) wait(ctx context.Context, b ledger.Batch, polled time.Time) error {
	if c.options.BeforeWait != nil {
		if err := c.options.BeforeWait(summarise(b)); err != nil {
			return err
		}
	}
	if c.changed == nil {
		c.changed, c.stopWatching = c.ledger.Watch(c.id)
		c.watching, c.checked = time.Now(), time.Now()
		return nil // it may have changed before the watch began
	}
	outage.Sleep(ctx, min(shortestRest+time.Since(c.watching)/50, longestRest)-time.Since(polled))
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-c.changed:
	case <-time.After(pollInterval):
	}
	if b.Finished < b.Total && time.Since(c.checked) >= checkInterval {
		c.checkWorkers(ctx)
	}
	return nil
}

// checkWorkers warns once, when two checks in a row find no worker at work. A
// single one may have caught a worker as it starts or stops.
func (c *collector) checkWorkers(ctx context.Context) {
	beating, trying, err := c.ledger.Attendance(ctx)
	if c.checked = time.Now(); err != nil || beating {
		c.misses = 0
		return
	}
	switch c.misses++; {
	case c.misses != 2:
	case trying:
		c.log.Warn("the workers cannot write to Postgres, so the batch is waiting: their logs say why", "batch", c.id.String())
	default:
		c.log.Warn("no worker is running, so the batch is waiting: start one with `fangems worker`", "batch", c.id.String())
	}
}

func decodeCases(page ledger.Page) ([]corpus.Answer, error) {
	cases, err := wire.DecodeCases(page.Cases)
	if err == nil && len(cases) != page.Size {
		err = wire.ErrDamaged
	}
	if err != nil {
		return nil, fmt.Errorf("read the cases from position %d: %w", page.First, err)
	}
	return cases, nil
}

// fillIn gives a page's cases what is known of them, and no more: a retry takes failures back.
func fillIn(cases []corpus.Answer, page ledger.Page) {
	for i := range cases {
		if c := &cases[i]; c.Status == corpus.GaveUp {
			c.Status, c.Source, c.Error = corpus.Pending, corpus.FromSearch, ""
		}
	}
	for _, a := range page.Answers {
		if i := a.Position - page.First; i >= 0 && i < int64(len(cases)) {
			cases[i].Status, cases[i].Source, cases[i].Moves = a.Status, a.Source, a.Moves
		}
	}
	for _, f := range page.Failures {
		if i := f.Position - page.First; i >= 0 && i < int64(len(cases)) {
			if cases[i].Status, cases[i].Error = corpus.GaveUp, f.Reason; f.Shared {
				cases[i].Source = corpus.FromMemo
			}
		}
	}
}
