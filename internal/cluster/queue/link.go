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
// trips for each task where one would do.
//
// An acknowledgement is held back to go with the dequeue that follows it. One
// that is lost leaves its task active, which the dispatcher's audit clears up.
type link struct {
	*redis.Client
	queue  *Queue
	idle   func(bool)
	waiter *redis.Client // closing it ends a wait for tasks

	stopping context.Context //nolint:containedctx // asynq passes none to its dequeue
	stop     context.CancelFunc

	mu      sync.Mutex
	acks    redis.Pipeliner // nil if none is held back
	flowing bool            // another dequeue is coming soon
	loaded  bool            // Redis has the acknowledgement's script
}

func newLink(q *Queue, idle func(bool)) *link {
	l := &link{Client: q.options.connect(), queue: q, idle: idle, waiter: q.options.connect()}
	l.stopping, l.stop = context.WithCancel(context.Background())
	return l
}

func (l *link) stopWaiting() {
	l.stop()
	_ = l.waiter.Close() // fails only if it is closed already
}

func (l *link) close() {
	l.send(context.Background(), l.takeAcks(false))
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
		if l.acks == nil {
			l.acks = l.Pipeline()
		}
		l.acks.EvalSha(ctx, sha, keys, args...)
		return redis.NewCmdResult("OK", nil)
	}
	l.mu.Unlock()

	cmd := l.Client.EvalSha(ctx, sha, keys, args...)
	l.setLoaded(cmd.Err() == nil)
	return cmd
}

func (l *link) dequeue(ctx context.Context, sha string, keys []string, args []any) (cmd *redis.Cmd) {
	if pipe := l.takeAcks(true); pipe != nil {
		cmd = pipe.EvalSha(ctx, sha, keys, args...)
		l.send(ctx, pipe)
	} else {
		cmd = l.Client.EvalSha(ctx, sha, keys, args...)
	}
	err := cmd.Err()
	if redis.HasErrorPrefix(err, "NOSCRIPT") {
		return cmd // go-redis sends the script next
	}
	if l.idle(err != nil); err != nil {
		l.send(ctx, l.takeAcks(false))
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

// waitForTask returns as soon as the queue has a task, or after a second.
func (l *link) waitForTask() error {
	// Moving a list's last item to where it is changes nothing, but waits until there is one.
	key := l.queue.pendingKey()
	if err := l.waiter.Do(l.stopping, "BLMOVE", key, key, "RIGHT", "RIGHT", 1).Err(); !errors.Is(err, redis.Nil) {
		return err
	}
	return nil
}

func (l *link) takeAcks(flowing bool) redis.Pipeliner {
	l.mu.Lock()
	defer l.mu.Unlock()
	acks := l.acks
	l.acks, l.flowing = nil, flowing
	return acks
}

func (l *link) send(ctx context.Context, pipe redis.Pipeliner) {
	if pipe == nil {
		return
	}
	if _, err := pipe.Exec(ctx); redis.HasErrorPrefix(err, "NOSCRIPT") {
		l.setLoaded(false)
	}
}

func (l *link) setLoaded(loaded bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.loaded = loaded
}
