package queue

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/hibiken/asynq"
	"golang.org/x/sync/errgroup"

	"github.com/fangems/fangems/internal/batch/wire"
)

const (
	// typePrefix and the format's version make a task's asynq type.
	typePrefix = "fangems:search:v"
	// forever replaces asynq's default timeout of 30 minutes. The worker enforces the real limit.
	forever = 10 * 365 * 24 * time.Hour

	// asynq's client waits for the reply to each task. So a large push has many
	// senders, whose commands go-redis gathers into pipelines on one connection.
	tasksPerSender = 16
	mostSenders    = 256
)

// Push adds tasks at the back of the queue. Up to tasksPerSender keep their
// order, and more keep it roughly. After an error any of them may be there.
func (q *Queue) Push(ctx context.Context, tasks []wire.Task) error {
	pipelined, err := q.client.AutoPipeline()
	if err != nil {
		return fmt.Errorf("push tasks to Redis: %w", err)
	}
	// Each client registers the queue once, so a new one makes up for a flush of Redis.
	client := asynq.NewClientFromRedisClient(pipelined)
	group, ctx := errgroup.WithContext(ctx)
	next := make(chan wire.Task, len(tasks))
	for _, task := range tasks {
		next <- task
	}
	close(next)
	for range min(1+(len(tasks)-1)/tasksPerSender, mostSenders) {
		group.Go(func() error {
			for task := range next {
				if err := q.enqueue(ctx, client, task); err != nil {
					return fmt.Errorf("push tasks to Redis: %w", err)
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (q *Queue) enqueue(ctx context.Context, client *asynq.Client, task wire.Task) error {
	if err := ctx.Err(); err != nil {
		return err // a pipelined command does not heed its context
	}
	message := asynq.NewTask(typePrefix+strconv.Itoa(wire.Version), task.Encode())
	// The dispatcher replaces what fails, so asynq must not retry it.
	_, err := client.EnqueueContext(ctx, message,
		asynq.Queue(q.Name), asynq.TaskID(task.ID.String()), asynq.MaxRetry(0), asynq.Timeout(forever))
	return err
}
