package ledger

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"time"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/internal/outage"
)

// pooledInterval is how often watchers are woken where no notification can come.
const pooledInterval = 100 * time.Millisecond

// A listener shares one connection among all who watch for changes. The
// connection opens with the first of them.
type listener struct {
	batch.Watchers
	start sync.Once
	stop  context.CancelFunc // nil unless it has started
	done  sync.WaitGroup
}

// Watch signals each change to a batch, or to any batch if id is 0. Signals are
// only hints that spare a wait, and may be lost, so watchers must also poll.
func (l *Ledger) Watch(id batch.ID) (changed <-chan struct{}, stop func()) {
	s := &l.listener
	s.start.Do(func() {
		ctx, cancel := context.WithCancel(context.Background())
		s.stop = cancel
		s.done.Go(func() { l.keepListening(ctx) })
	})
	return s.Watch(id)
}

// keepListening connects again after each failure. It logs only the first of a run of failures.
func (l *Ledger) keepListening(ctx context.Context) {
	logged := false
	for {
		listened, err := l.listen(ctx)
		if ctx.Err() != nil {
			return
		}
		if errors.Is(err, pgdb.ErrPooled) {
			l.Log.Debug("polling Postgres", "reason", err)
			for outage.Sleep(ctx, pooledInterval) {
				l.listener.Signal(0)
			}
			return
		}
		if listened || !logged {
			l.Log.Warn("cannot listen for notifications from Postgres; polling until they return", "error", err)
			logged = true
		}
		if !outage.Sleep(ctx, time.Second) {
			return
		}
	}
}

// listen passes on notifications until its connection fails, and reports whether it had begun to.
func (l *Ledger) listen(ctx context.Context) (listened bool, err error) {
	var id string // as the trigger has it, which in a copy is not l.Installation
	if err := l.queryRow(ctx, "read the installation's ID", `SELECT id FROM installation`, nil, &id); err != nil {
		return false, err
	}
	err = l.DB.Listen(ctx, "fangems_"+id, func(payload string) {
		listened = true
		changed, _ := strconv.ParseInt(payload, 10, 64) // 0, as at the start, wakes everyone
		l.listener.Signal(batch.ID(changed))
	})
	return listened, err
}

// StopListening ends the connection that [Ledger.Watch] opened.
func (l *Ledger) StopListening() {
	s := &l.listener
	s.start.Do(func() {}) // it is too late to start now
	if s.stop != nil {
		s.stop()
	}
	s.done.Wait()
}
