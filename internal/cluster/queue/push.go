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

	// asynq enqueues one task to a round trip, so a large push uses several connections.
	tasksPerConnection = 16
	mostConnections    = 32
)

// Push adds tasks at the back of the queue. Up to tasksPerConnection keep their
// order, and more keep it roughly. After an error any of them may be there.
func (q *Queue) Push(ctx context.Context, tasks []wire.Task) error {
	// Each client registers the queue once, so a new one makes up for a flush of Redis.
	client := asynq.NewClientFromRedisClient(q.client)
	group, ctx := errgroup.WithContext(ctx)
	next := make(chan wire.Task, len(tasks))
	for _, task := range tasks {
		next <- task
	}
	close(next)
	for range min(1+(len(tasks)-1)/tasksPerConnection, mostConnections) {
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
	message := asynq.NewTask(typePrefix+strconv.Itoa(wire.Version), task.Encode())
	// The dispatcher replaces what fails, so asynq must not retry it.
	_, err := client.EnqueueContext(ctx, message,
		asynq.Queue(q.Name), asynq.TaskID(task.ID.String()), asynq.MaxRetry(0), asynq.Timeout(forever))
	return err
}
