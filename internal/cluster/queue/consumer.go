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

// A Consumer is an asynq server. It takes a task when it has a free slot, or up to shelfLife sooner.
type Consumer struct {
	handler Handler
	server  *asynq.Server
	link    *link
	closed  chan struct{}
}

// Consume starts to take tasks, so many at once.
func (q *Queue) Consume(slots int, handler Handler) (*Consumer, error) {
	c := &Consumer{handler: handler, link: newLink(q, handler.Idle), closed: make(chan struct{})}
	c.server = asynq.NewServerFromRedisClient(c.link, asynq.Config{
		Concurrency:       slots,
		Queues:            map[string]int{q.Name: 1},
		TaskCheckInterval: time.Millisecond, // the waiting is done by the link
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
	c.link.stopWaiting()
	c.server.Stop()
}

// Close waits briefly for the handlers, which the caller has told to return.
func (c *Consumer) Close() {
	c.Stop()
	c.server.Shutdown()
	close(c.closed)
	c.link.close()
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

// asynqLog demotes asynq's messages, which repeat throughout an outage that is reported once.
type asynqLog struct{ log *slog.Logger }

func (l asynqLog) Debug(args ...any) { l.log.Debug(fmt.Sprint(args...), "from", "asynq") }
func (l asynqLog) Info(args ...any)  { l.Debug(args...) }
func (l asynqLog) Warn(args ...any)  { l.Debug(args...) }
func (l asynqLog) Error(args ...any) { l.Debug(args...) }
func (l asynqLog) Fatal(args ...any) { l.log.Error(fmt.Sprint(args...), "from", "asynq") }
