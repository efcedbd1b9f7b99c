package cluster

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/ledger"
)

// loadPatience is how long a loader waits for Postgres to come back. Nothing
// has been promised yet, so a longer outage is an error.
const loadPatience = 30 * time.Second

// A loader stores a batch's pages, and beside that pushes its first window, so
// that the tasks wait in Redis even when no worker is up.
type loader struct {
	*Client
	id batch.ID

	added   chan struct{} // signals a page with jobs; closed after the last page
	primed  atomic.Bool   // the first window is complete
	priming sync.WaitGroup
	stop    context.CancelFunc
	err     error // of priming, once that has ended
}

func (s batchStore) Create(ctx context.Context, r batch.Record, lifetime time.Duration) (batch.Loader, error) {
	if err := s.client.Ping(ctx); err != nil {
		return nil, err
	}
	// With no worker up, nobody else clears away what a dead enqueuer left.
	if _, err := s.DeleteAbandoned(ctx, 2*loadPatience); err != nil {
		s.client.log.Debug("abandoned batches are left to the dispatcher", "error", err)
	}
	l := &loader{Client: s.client, id: r.ID, added: make(chan struct{}, 1)}
	if err := l.persist(ctx, "create", func() error { return s.Ledger.Create(ctx, r, lifetime) }); err != nil {
		return nil, err
	}
	ctx, l.stop = context.WithCancel(ctx)
	l.priming.Go(func() { l.err = l.prime(ctx) })
	return l, nil
}

func (l *loader) persist(ctx context.Context, activity string, try func() error) error {
	deadline := time.Now().Add(loadPatience)
	mayPass := func(err error) bool { return ledger.MayPass(err) && time.Now().Before(deadline) }
	return l.ledger.Outages.Retry(ctx, activity, mayPass, try)
}

func (l *loader) Lookup(ctx context.Context, keys []engine.Key) (results []engine.Result, err error) {
	err = l.persist(ctx, "look up", func() error {
		results, err = l.ledger.Memo.Lookup(ctx, keys)
		return err
	})
	return results, err
}

func (l *loader) Add(ctx context.Context, page batch.NewPage) error {
	err := l.persist(ctx, "store", func() error { return l.ledger.AddPage(ctx, l.id, page) })
	if err == nil && page.Jobs != nil && len(l.added) == 0 {
		l.added <- struct{}{}
	}
	return err
}

func (l *loader) Touch(ctx context.Context) error {
	return l.ledger.Touch(ctx, l.id, !l.primed.Load())
}

func (l *loader) Seal(ctx context.Context, total int64, input wire.Input) (sealed batch.Record, err error) {
	close(l.added)
	l.priming.Wait()
	if l.err != nil {
		return sealed, l.err
	}
	err = l.persist(ctx, "seal", func() error {
		sealed, err = l.ledger.Seal(ctx, l.id, total, input)
		return err
	})
	return sealed, err
}

func (l *loader) Close() {
	l.stop()
	l.priming.Wait()
}

// prime pushes the first window, and then leaves the batch to the dispatcher.
func (l *loader) prime(ctx context.Context) error {
	primer := l.dispatcher().Prime(l.id)
	for {
		var more, complete bool
		select {
		case _, more = <-l.added:
		case <-ctx.Done():
			return ctx.Err()
		}
		err := l.persist(ctx, "prime", func() (err error) {
			complete, err = primer.Push(ctx, !more)
			return err
		})
		if err != nil || !more {
			return err
		}
		if complete {
			l.primed.Store(true)
			_ = l.Touch(ctx) // only to be prompt: the next touch says the same
			return nil
		}
	}
}
