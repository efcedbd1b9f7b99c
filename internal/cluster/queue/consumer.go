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

	"github.com/fangems/fangems/internal/batch/wire"
)

// PollInterval is how often an idle asynq server asks for a task.
const PollInterval = 50 * time.Millisecond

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
	// Empty tells that there was no task to take. The next poll waits for it to return.
	Empty()
	// TooOld tells of a task in a newer format. The task goes back to the front
	// of the queue, untouched, when the consumer is closed.
	TooOld(error)
}

// A Consumer is an asynq server. It takes a task when it has a free slot.
type Consumer struct {
	handler Handler
	server  *asynq.Server
	client  *redis.Client
	closed  chan struct{}
}

// Consume starts to take tasks, so many at once.
func (q *Queue) Consume(slots int, handler Handler) (*Consumer, error) {
	c := &Consumer{handler: handler, client: q.options.connect(), closed: make(chan struct{})}
	c.client.AddHook(backoff{empty: handler.Empty})
	c.server = asynq.NewServerFromRedisClient(unsubscribed{c.client}, asynq.Config{
		Concurrency:       slots,
		Queues:            map[string]int{q.Name: 1},
		TaskCheckInterval: PollInterval,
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
func (c *Consumer) Stop() { c.server.Stop() }

// Close waits briefly for the handlers, which the caller has told to return.
func (c *Consumer) Close() {
	c.server.Shutdown()
	close(c.closed)
	_ = c.client.Close() // fails only if it is closed already
}

func (c *Consumer) process(ctx context.Context, task *asynq.Task) error {
	name, _ := asynq.GetTaskID(ctx)
	d := Delivery{ID: wire.ParseTaskID(name)}
	d.Task, d.Err = decode(d.ID, task)
	if !errors.Is(d.Err, wire.ErrTooNew) {
		c.handler.Handle(d)
		return nil
	}
	// Outlasting the shutdown is the one way to have asynq requeue a task without counting a retry.
	c.handler.TooOld(fmt.Errorf("a task of type %.40q was %w", task.Type(), d.Err))
	<-c.closed
	return d.Err
}

func decode(id wire.TaskID, message *asynq.Task) (wire.Task, error) {
	suffix, ours := strings.CutPrefix(message.Type(), typePrefix)
	version, err := strconv.Atoi(suffix)
	if !ours || err != nil {
		return wire.Task{}, fmt.Errorf("unknown type %.40q", message.Type())
	}
	if version > wire.Version {
		return wire.Task{}, wire.ErrTooNew
	}
	task, err := wire.DecodeTask(message.Payload())
	if err == nil && task.ID != id {
		err = errors.New("it has another task's payload")
	}
	return task, err
}

// unsubscribed keeps an asynq server off its channel of cancellations, which the
// cluster does not use. asynq leaks a connection each time that Redis refuses
// it the channel, as Redis does a new user, and waits for the reply with no deadline.
type unsubscribed struct{ redis.UniversalClient }

func (u unsubscribed) Subscribe(ctx context.Context, _ ...string) *redis.PubSub {
	none := u.UniversalClient.Subscribe(ctx)
	_ = none.Close() // it has no connection yet
	return none
}

// asynqLog demotes asynq's messages, which repeat throughout an outage that is reported once.
type asynqLog struct{ log *slog.Logger }

func (l asynqLog) Debug(args ...any) { l.log.Debug(fmt.Sprint(args...), "from", "asynq") }
func (l asynqLog) Info(args ...any)  { l.Debug(args...) }
func (l asynqLog) Warn(args ...any)  { l.Debug(args...) }
func (l asynqLog) Error(args ...any) { l.Debug(args...) }
func (l asynqLog) Fatal(args ...any) { l.log.Error(fmt.Sprint(args...), "from", "asynq") }
