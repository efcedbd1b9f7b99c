package queue

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/internal/cluster/outage"
)

// A link is the Redis client of an asynq server. It mends three of the server's
// habits: it polls an empty queue, it spins on an error, and it makes two round
// trips for each task, however quick.
//
// An acknowledgement is held back to go with the next trip for tasks, and that
// trip may fetch a stock of them. An acknowledgement that is lost leaves its
// task active, which the dispatcher's audit clears up.
type link struct {
	*redis.Client
	queue  *Queue
	idle   func(bool)
	waiter *redis.Client // closing it ends a wait for tasks

	stopping context.Context //nolint:containedctx // asynq passes none to its dequeue
	stop     context.CancelFunc

	mu      sync.Mutex
	acks    redis.Pipeliner // those held back
	flowing bool            // another dequeue is coming soon
	loaded  bool            // Redis has the acknowledgement's script
	stock   stock

	stale     *time.Timer // runs while there is a stock, or its acknowledgements
	returning sync.Mutex  // held while the stock goes back
}

func newLink(q *Queue, idle func(bool)) *link {
	l := &link{Client: q.options.connect(), queue: q, idle: idle, waiter: q.options.connect()}
	l.stopping, l.stop = context.WithCancel(context.Background())
	l.acks = l.Pipeline()
	l.stale = time.AfterFunc(time.Hour, l.returnStock)
	l.stale.Stop()
	return l
}

func (l *link) stopWaiting() {
	l.stop()
	_ = l.waiter.Close() // fails only if it is closed already
}

func (l *link) close() {
	l.stale.Stop()
	l.returnStock()
	_ = l.Close() // fails only if it is closed already
}

func (l *link) EvalSha(ctx context.Context, sha string, keys []string, args ...any) *redis.Cmd {
	switch {
	case l.queue.isDequeue(keys):
		return l.dequeue(ctx, sha, keys, args)
	case l.queue.isAck(keys):
		return l.ack(ctx, sha, keys, args)
	}
	return l.Client.EvalSha(ctx, sha, keys, args...)
}

func (l *link) ack(ctx context.Context, sha string, keys []string, args []any) *redis.Cmd {
	l.mu.Lock()
	if l.flowing && l.loaded {
		defer l.mu.Unlock()
		l.acks.EvalSha(ctx, sha, keys, args...)
		return redis.NewCmdResult("OK", nil)
	}
	l.mu.Unlock()

	cmd := l.Client.EvalSha(ctx, sha, keys, args...)
	l.setLoaded(cmd.Err() == nil)
	return cmd
}

func (l *link) dequeue(ctx context.Context, sha string, keys []string, args []any) *redis.Cmd {
	cmd := l.fetch(ctx, sha, keys, args)
	err := cmd.Err()
	if redis.HasErrorPrefix(err, "NOSCRIPT") {
		return cmd // go-redis sends the script next
	}
	if l.idle(err != nil); err != nil {
		l.returnStock()
	}
	if errors.Is(err, redis.Nil) {
		err = l.waitForTask()
	} else if err != nil && strings.Contains(err.Error(), "OOM command not allowed") {
		l.queue.shed(l.stopping)
	}
	if l.stopping.Err() == nil {
		if l.queue.Outages.Note("dequeue", err); err != nil {
			outage.Sleep(l.stopping, 500*time.Millisecond)
		}
	}
	return cmd
}

// fetch takes a task from the stock, or else makes a trip to Redis.
func (l *link) fetch(ctx context.Context, sha string, keys []string, args []any) *redis.Cmd {
	l.mu.Lock()
	if message, ok := l.stock.next(); ok {
		l.mu.Unlock()
		return redis.NewCmdResult(message, nil)
	}
	l.stale.Stop()
	pipe := l.takeAcks(true)
	cmd, order := pipe.EvalSha(ctx, sha, keys, args...), l.stock.order(ctx, pipe, keys, args)
	l.mu.Unlock()

	if l.send(ctx, pipe); order != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.stock.receive(order)
		l.stale.Reset(shelfLife)
	}
	return cmd
}

// returnStock lets other workers have the tasks that this one has no slot for,
// and sends the acknowledgements that wait.
func (l *link) returnStock() {
	l.returning.Lock()
	defer l.returning.Unlock()
	l.mu.Lock()
	pipe, ids := l.takeAcks(false), l.stock.clear()
	l.mu.Unlock()
	ctx := context.Background()
	if len(ids) > 0 {
		l.queue.giveBack(ctx, pipe, ids)
	}
	l.send(ctx, pipe)
}

// waitForTask returns as soon as the queue has a task, or after a second.
func (l *link) waitForTask() error {
	// Moving a list's last item to where it is changes nothing, but waits until there is one.
	key := l.queue.pendingKey()
	if err := l.waiter.Do(l.stopping, "BLMOVE", key, key, "RIGHT", "RIGHT", 1).Err(); !errors.Is(err, redis.Nil) {
		return err
	}
	return nil
}

// takeAcks starts a trip with the acknowledgements that wait. The caller holds mu.
func (l *link) takeAcks(flowing bool) redis.Pipeliner {
	acks := l.acks
	l.acks, l.flowing = l.Pipeline(), flowing
	return acks
}

func (l *link) send(ctx context.Context, pipe redis.Pipeliner) {
	if _, err := pipe.Exec(ctx); redis.HasErrorPrefix(err, "NOSCRIPT") {
		l.setLoaded(false)
	}
}

func (l *link) setLoaded(loaded bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.loaded = loaded
}
