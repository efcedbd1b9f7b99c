package queue

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/internal/cluster/wire"
)

const (
	// typePrefix and the format's version make a task's asynq type.
	typePrefix = "fangems:search:v"
	// forever stands in for asynq's 30 minutes. The worker enforces the real limit.
	forever = 10 * 365 * 24 * time.Hour

	commandsPerTrip = 512
)

// Push adds tasks to the back of the queue, in order. After an error, any of
// them may be there.
func (q *Queue) Push(ctx context.Context, tasks []wire.Task) error {
	for some := range slices.Chunk(tasks, commandsPerTrip) {
		if err := q.push(ctx, some); err != nil {
			return fmt.Errorf("push tasks to Redis: %w", err)
		}
	}
	return nil
}

func (q *Queue) push(ctx context.Context, tasks []wire.Task) error {
	// A new asynq client lists the queue again, in case Redis was flushed.
	link := &pipelined{UniversalClient: q.client}
	client := asynq.NewClientFromRedisClient(link)
	for _, t := range tasks {
		// The dispatcher replaces what fails, so asynq must not.
		_, err := client.EnqueueContext(ctx, asynq.NewTask(typePrefix+strconv.Itoa(wire.Version), t.Encode()),
			asynq.Queue(q.Name), asynq.TaskID(t.ID.String()), asynq.MaxRetry(0), asynq.Timeout(forever))
		if err != nil {
			return err
		}
		if link.pipe == nil { // the first task has loaded asynq's script
			link.pipe = q.client.Pipeline()
		}
	}
	_, err := link.pipe.Exec(ctx)
	return err
}

// pipelined gives asynq the bulk enqueue that it lacks. Once it has a pipe, it
// holds back each call of the enqueue script and reports success. The script
// can only object to an ID that is in use, and IDs are never used twice.
type pipelined struct {
	redis.UniversalClient
	pipe redis.Pipeliner
}

func (p *pipelined) EvalSha(ctx context.Context, sha string, keys []string, args ...any) *redis.Cmd {
	if p.pipe == nil {
		return p.UniversalClient.EvalSha(ctx, sha, keys, args...)
	}
	p.pipe.EvalSha(ctx, sha, keys, args...)
	return redis.NewCmdResult(int64(1), nil)
}
