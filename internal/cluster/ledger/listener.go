package ledger

import (
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/internal/cluster/outage"
)

// A listener shares one connection among all who watch for changes. The
// connection opens with the first of them.
type listener struct {
	mu       sync.Mutex
	watchers map[chan struct{}]BatchID
	stop     context.CancelFunc
	done     sync.WaitGroup
}

// Watch signals each change to a batch, or to any batch if id is 0. Signals are
// only hints that spare a wait, and may be lost, so watchers must also poll.
func (l *Ledger) Watch(id BatchID) (changed <-chan struct{}, stop func()) {
	s, signal := &l.listener, make(chan struct{}, 1)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stop == nil {
		var ctx context.Context
		ctx, s.stop = context.WithCancel(context.Background())
		s.watchers = map[chan struct{}]BatchID{}
		s.done.Go(func() {
			for l.listen(ctx); outage.Sleep(ctx, time.Second); {
				l.listen(ctx)
			}
		})
	}
	s.watchers[signal] = id
	return signal, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.watchers, signal)
	}
}

// listen passes on notifications until its connection fails.
func (l *Ledger) listen(ctx context.Context) {
	conn, err := pgx.ConnectConfig(ctx, l.pool.Config().ConnConfig)
	if err != nil {
		return
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "LISTEN "+pgx.Identifier{"fangems_" + l.Installation}.Sanitize()); err != nil {
		return
	}
	for changed := int64(0); ; { // anything may have changed before now
		l.listener.signal(BatchID(changed))
		notice, err := conn.WaitForNotification(ctx)
		if err != nil {
			return
		}
		changed, _ = strconv.ParseInt(notice.Payload, 10, 64) // 0 wakes everyone
	}
}

func (s *listener) signal(changed BatchID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for signal, id := range s.watchers {
		if id == 0 || changed == 0 || id == changed {
			select {
			case signal <- struct{}{}:
			default:
			}
		}
	}
}

func (s *listener) close() {
	s.mu.Lock()
	if s.stop != nil {
		s.stop()
	}
	s.mu.Unlock()
	s.done.Wait()
}
