package ledger

import (
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster/outage"
)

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
		if listened || !logged {
			l.log.Warn("cannot listen for notifications from Postgres; polling until they return", "error", err)
			logged = true
		}
		if !outage.Sleep(ctx, time.Second) {
			return
		}
	}
}

// listen passes on notifications until its connection fails, and reports whether it had begun to.
func (l *Ledger) listen(ctx context.Context) (listened bool, err error) {
	conn, err := pgx.ConnectConfig(ctx, l.pool.Config().ConnConfig)
	if err != nil {
		return false, err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "LISTEN "+pgx.Identifier{"fangems_" + l.Installation}.Sanitize()); err != nil {
		return false, err
	}
	l.listener.Signal(0) // anything may have changed before now
	for {
		notice, err := conn.WaitForNotification(ctx)
		if err != nil {
			return true, err
		}
		changed, _ := strconv.ParseInt(notice.Payload, 10, 64) // 0 wakes everyone
		l.listener.Signal(batch.ID(changed))
	}
}

func (s *listener) close() {
	s.start.Do(func() {}) // it is too late to start now
	if s.stop != nil {
		s.stop()
	}
	s.done.Wait()
}
