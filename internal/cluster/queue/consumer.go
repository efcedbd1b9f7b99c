package queue

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/internal/cluster/outage"
	"github.com/fangems/fangems/internal/cluster/wire"
)

// A Delivery is a task as it arrived.
type Delivery struct {
	ID   wire.TaskID // 0 if it is none of ours
	Task wire.Task
	Err  error // why it cannot be decoded
}

// A Handler takes what a [Consumer] receives. Its methods are called concurrently.
type Handler interface {
	// Handle runs a task, which leaves Redis when it returns.
	Handle(Delivery)
	// Idle tells whether the queue was empty when last asked for a task.
	Idle(bool)
	// TooOld tells of a task in a newer format. The task goes back to the front
	// of the queue, untouched, when the consumer is closed.
	TooOld(error)
}

// A Consumer is an asynq server. It takes a task only when it has a free slot.
type Consumer struct {
	queue   *Queue
	handler Handler
	server  *asynq.Server
	client  *redis.Client
	waiter  *redis.Client // closing it ends a wait for tasks

	stopping context.Context //nolint:containedctx // asynq passes none to its dequeue
	stop     context.CancelFunc
	closed   chan struct{}
}

// Consume starts to take tasks, so many at once.
func (q *Queue) Consume(slots int, handler Handler) (*Consumer, error) {
	c := &Consumer{queue: q, handler: handler, client: q.options.connect(), waiter: q.options.connect(), closed: make(chan struct{})}
	c.stopping, c.stop = context.WithCancel(context.Background())
	c.server = asynq.NewServerFromRedisClient(pacedClient{c.client, c}, asynq.Config{
		Concurrency:       slots,
		Queues:            map[string]int{q.Name: 1},
		TaskCheckInterval: time.Millisecond, // the waiting is done in dequeue
		ShutdownTimeout:   500 * time.Millisecond,
		Logger:            asynqLog{q.log},
	})
	if err := c.server.Start(asynq.HandlerFunc(c.process)); err != nil {
		c.Close()
		return nil, fmt.Errorf("start the asynq server: %w", err)
	}
	return c, nil
}

// Stop takes no more tasks, and lets those under way go on.
func (c *Consumer) Stop() {
	c.stop()
	_ = c.waiter.Close() // fails only if it is closed already
	c.server.Stop()
}

// Close waits briefly for the handlers, which the caller has told to return.
func (c *Consumer) Close() {
	c.Stop()
	c.server.Shutdown()
	close(c.closed)
	_ = c.client.Close() // fails only if it is closed already
}

func (c *Consumer) process(ctx context.Context, task *asynq.Task) error {
	name, _ := asynq.GetTaskID(ctx)
	d := decode(name, task)
	if !errors.Is(d.Err, wire.ErrTooNew) {
		c.handler.Handle(d)
		return nil
	}
	// Outlasting the shutdown is the one way to have asynq requeue a task without counting a retry.
	c.handler.TooOld(fmt.Errorf("a task of type %.40q was %w", task.Type(), d.Err))
	<-c.closed
	return d.Err
}

func decode(name string, task *asynq.Task) Delivery {
	d := Delivery{ID: wire.ParseTaskID(name)}
	suffix, ours := strings.CutPrefix(task.Type(), typePrefix)
	switch version, err := strconv.Atoi(suffix); {
	case !ours || err != nil:
		d.Err = fmt.Errorf("unknown type %.40q", task.Type())
	case version > wire.Version:
		d.Err = wire.ErrTooNew
	default:
		if d.Task, d.Err = wire.DecodeTask(task.Payload()); d.Err == nil && d.Task.ID != d.ID {
			d.Err = errors.New("it has another task's payload")
		}
	}
	return d
}

// A pacedClient mends two habits of asynq's dequeue loop: it polls an empty
// queue, and it spins on an error.
type pacedClient struct {
	*redis.Client
	consumer *Consumer
}

func (p pacedClient) EvalSha(ctx context.Context, sha string, keys []string, args ...any) *redis.Cmd {
	cmd := p.Client.EvalSha(ctx, sha, keys, args...)
	if len(keys) > 0 && keys[0] == p.consumer.queue.pendingKey() {
		p.consumer.afterDequeue(cmd.Err())
	}
	return cmd
}

func (c *Consumer) afterDequeue(err error) {
	if redis.HasErrorPrefix(err, "NOSCRIPT") {
		return // go-redis sends the script next
	}
	c.handler.Idle(err != nil)
	if errors.Is(err, redis.Nil) {
		// Moving a list's last item to where it is changes nothing, but waits until there is one.
		key := c.queue.pendingKey()
		if err = c.waiter.Do(c.stopping, "BLMOVE", key, key, "RIGHT", "RIGHT", 1).Err(); errors.Is(err, redis.Nil) {
			err = nil
		}
	}
	if c.stopping.Err() != nil {
		return
	}
	if c.queue.Outages.Note("dequeue", err); err != nil {
		outage.Sleep(c.stopping, 500*time.Millisecond)
	}
}

// asynqLog demotes asynq's messages, which repeat throughout an outage that is reported once.
type asynqLog struct{ log *slog.Logger }

func (l asynqLog) Debug(args ...any) { l.log.Debug(fmt.Sprint(args...), "from", "asynq") }
func (l asynqLog) Info(args ...any)  { l.Debug(args...) }
func (l asynqLog) Warn(args ...any)  { l.Debug(args...) }
func (l asynqLog) Error(args ...any) { l.Debug(args...) }
func (l asynqLog) Fatal(args ...any) { l.log.Error(fmt.Sprint(args...), "from", "asynq") }
