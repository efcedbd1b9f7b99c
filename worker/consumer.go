package worker

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/internal/cluster"
)

const pollInterval = 15 * time.Millisecond // while the queues are empty; the pacer spares Redis most of that

// A consumer is the asynq server that passes messages to a worker. A nil one has never started.
type consumer struct {
	server *asynq.Server
	redis  *redis.Client
}

func startConsumer(w *worker) *consumer {
	c := &consumer{redis: w.Queue.NewClient()}
	c.redis.AddHook(&pacer{spread: w.spread})
	c.server = asynq.NewServerFromRedisClient(unsubscribed{c.redis}, asynq.Config{
		Concurrency:       w.settings.Jobs,
		Queues:            map[string]int{w.Queue.Urgent: 2, w.Queue.Ordinary: 1},
		StrictPriority:    true,
		TaskCheckInterval: pollInterval,
		ShutdownTimeout:   500 * time.Millisecond,
		Logger:            asynqLog{w.Log},
	})
	if err := c.server.Start(asynq.HandlerFunc(w.receive)); err != nil {
		w.fail(fmt.Errorf("start the asynq server: %w", err))
	}
	return c
}

// stop takes no more messages, and lets the tasks under way go on.
func (c *consumer) stop() {
	if c != nil {
		c.server.Stop()
	}
}

// close waits briefly for asynq to acknowledge the last messages.
func (c *consumer) close() {
	if c != nil {
		c.server.Shutdown()
		_ = c.redis.Close() // fails only if it is closed already
	}
}

// receive never fails, so asynq drops each message once. It does not heed
// asynq's context, which ends with a lease in Redis that nothing here relies on.
func (w *worker) receive(ctx context.Context, message *asynq.Task) error {
	name, _ := asynq.GetTaskID(ctx)
	queue, _ := asynq.GetQueueName(ctx)
	id, _, ours := cluster.ParseMessageID(name)
	if !ours {
		w.Log.Debug("dropped a message that this version did not send", "type", message.Type())
		return nil
	}
	w.take(offer{id: id, payload: message.Payload(), urgent: queue == w.Queue.Urgent})
	return nil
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
