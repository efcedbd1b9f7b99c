package dispatch

import (
	"context"
	"fmt"
	"time"

	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/outage"
	"github.com/fangems/fangems/internal/cluster/queue"
)

// secondLook is time enough for a worker to announce itself again in a Redis
// that was emptied, and to beat.
const secondLook = 3 * ledger.BeatInterval / 2

// Backlog returns the number of tasks that wait in Redis, and how long the oldest has.
func Backlog(ctx context.Context, l *ledger.Ledger, q *queue.Queue) (depth int, oldest time.Duration, err error) {
	contents, err := q.Contents(ctx)
	if err != nil || len(contents.Pending) == 0 {
		return 0, 0, err
	}
	oldest, err = l.Age(ctx, contents.Pending)
	return len(contents.Pending), oldest, err
}

// CheckSameRedis fails only if the dispatcher pushes its tasks to another Redis
// than q's. While either server is out, or nobody dispatches, there is no telling.
func CheckSameRedis(ctx context.Context, l *ledger.Ledger, q *queue.Queue) error {
	first, absent := absentDispatcher(ctx, l, q)
	if !absent || !outage.Sleep(ctx, secondLook) {
		return nil
	}
	second, absent := absentDispatcher(ctx, l, q)
	if !absent || second.ID != first.ID || second.Silence > secondLook {
		return nil
	}
	return fmt.Errorf("the dispatcher uses a different Redis server or database (%s from host %s, not %s): give every worker and client the same one",
		second.Redis, second.Host, q.Place)
}

// absentDispatcher reports whether a dispatcher can use its Redis, and yet is not present in q's.
func absentDispatcher(ctx context.Context, l *ledger.Ledger, q *queue.Queue) (ledger.Worker, bool) {
	dispatcher, err := l.Dispatcher(ctx)
	if err != nil || dispatcher.Trouble != "" {
		return ledger.Worker{}, false
	}
	present, err := q.IsPresent(ctx, dispatcher.ID.String())
	return dispatcher, err == nil && !present
}
