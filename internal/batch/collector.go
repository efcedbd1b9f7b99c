package batch

import (
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/wire"
)

const (
	pollInterval = 500 * time.Millisecond // in case a signal is lost
	// However often the batch changes, a collector rests between reads, for a
	// fiftieth of the time that it has been waiting.
	shortestRest, longestRest = 2 * time.Millisecond, 100 * time.Millisecond
)

// CollectOptions say how to collect. The zero value waits for every answer.
type CollectOptions struct {
	From   int64 // the position of the first case wanted, from 0
	NoWait bool  // yield an unfinished case as pending

	// BeforeWait, if not nil, is called before each wait with the batch's
	// counts. It is the place to flush output. Its error ends the collection.
	BeforeWait func(Batch) error
}

// Collect yields a batch's answers in order, each as soon as all before it are there.
func (s *Service) Collect(ctx context.Context, id string, options CollectOptions) iter.Seq2[corpus.Answer, error] {
	return sequence(func(yield func(corpus.Answer) bool) error {
		number, err := ParseID(id)
		if err != nil {
			return about(id, err)
		}
		c := &collector{store: s.store, id: number, options: options, next: max(options.From, 0)}
		defer c.close()
		return about(id, c.run(ctx, yield))
	})
}

// WriteAll writes what a collection yields, and returns the first error of either.
func WriteAll(answers iter.Seq2[corpus.Answer, error], write func(corpus.Answer) error) error {
	for answer, err := range answers {
		if err == nil {
			err = write(answer)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type collector struct {
	store   Store
	id      ID
	options CollectOptions

	next  int64           // the position to yield next
	first int64           // that of cases[0]
	cases []corpus.Answer // the page that holds next, once it has been read

	// These are set at the first wait.
	changed      <-chan struct{}
	stopWatching func()
	watchedSince time.Time
}

func (c *collector) run(ctx context.Context, yield func(corpus.Answer) bool) error {
	for {
		readAt := time.Now()
		r, err := c.read(ctx)
		if err != nil {
			return err
		}
		final := c.options.NoWait || r.Cancelled || r.Kind == wire.Generate && r.GaveUp > 0
		if final && !r.Sealed {
			return ErrLoading
		}
		if c.next >= r.Total && r.Sealed {
			return nil
		}
		ready := c.ready(final)
		for i := range ready {
			if !yield(ready[i]) {
				return nil
			}
		}
		c.next += int64(len(ready))
		switch {
		case len(ready) > 0 && c.next == c.first+int64(len(c.cases)):
			c.cases = nil
		case r.Ended != nil:
			return fmt.Errorf("the answer at position %d is missing: %w", c.next, wire.ErrDamaged)
		default:
			if err := c.wait(ctx, r, readAt); err != nil {
				return err
			}
		}
	}
}

// read brings the current page up to date. It reads the page's cases only once.
func (c *collector) read(ctx context.Context) (Record, error) {
	page, err := c.store.Page(ctx, c.id, c.next, c.cases == nil)
	switch {
	case err != nil || page.Size == 0:
	case c.cases == nil:
		c.first = page.First
		c.cases, err = page.Decode()
	default:
		page.fillIn(c.cases)
	}
	return page.Batch, err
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

func (c *collector) wait(ctx context.Context, r Record, readAt time.Time) error {
	if c.options.BeforeWait != nil {
		if err := c.options.BeforeWait(r.summary()); err != nil {
			return err
		}
	}
	if c.changed == nil {
		c.changed, c.stopWatching = c.store.Watch(c.id)
		c.watchedSince = time.Now()
		return nil // it may have changed before the watch began
	}
	rest := min(shortestRest+time.Since(c.watchedSince)/50, longestRest)
	time.Sleep(rest - time.Since(readAt))
	select {
	case <-ctx.Done():
	case <-c.changed:
	case <-time.After(pollInterval):
	}
	return ctx.Err()
}

func (c *collector) close() {
	if c.stopWatching != nil {
		c.stopWatching()
	}
}
