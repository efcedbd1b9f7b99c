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

// An End is one end of the queue.
type End bool

// The ends.
const (
	Back  End = false
	Front End = true
)

// Push adds tasks at one end of the queue, to be taken in the order given. After
// an error any of them may be there, but none is at the wrong end.
func (q *Queue) Push(ctx context.Context, end End, tasks []wire.Task) error {
	if end == Front {
		tasks = slices.Clone(tasks)
		slices.Reverse(tasks)
	}
	for some := range slices.Chunk(tasks, commandsPerTrip) {
		if err := q.push(ctx, end, some); err != nil {
			return fmt.Errorf("push tasks to Redis: %w", err)
		}
	}
	return nil
}

func (q *Queue) push(ctx context.Context, end End, tasks []wire.Task) error {
	link := &pipelined{UniversalClient: q.client, pipe: q.client.Pipeline()}
	if end == Front {
		link.pipe = q.client.TxPipeline()
	}
	// A new asynq client lists the queue again, in case Redis was flushed.
	client := asynq.NewClientFromRedisClient(link)
	for _, t := range tasks {
		// The dispatcher replaces what fails, so asynq must not.
		_, err := client.EnqueueContext(ctx, asynq.NewTask(typePrefix+strconv.Itoa(wire.Version), t.Encode()),
			asynq.Queue(q.Name), asynq.TaskID(t.ID.String()), asynq.MaxRetry(0), asynq.Timeout(forever))
		if err != nil {
			return err
		}
		if end == Front {
			link.pipe.LMove(ctx, q.pendingKey(), q.pendingKey(), "LEFT", "RIGHT")
		}
	}
	_, err := link.pipe.Exec(ctx)
	return err
}

// pipelined gives asynq the bulk enqueue that it lacks. It holds back each call
// of the enqueue script and reports success. The script can only object to an
// ID that is in use, and IDs are never used twice.
type pipelined struct {
	redis.UniversalClient
	pipe   redis.Pipeliner
	loaded bool // the pipe holds the script's text
}

func (p *pipelined) EvalSha(ctx context.Context, sha string, keys []string, args ...any) *redis.Cmd {
	if !p.loaded {
		return redis.NewCmdResult(nil, redis.ErrNoScript) // so go-redis calls Eval
	}
	p.pipe.EvalSha(ctx, sha, keys, args...)
	return redis.NewCmdResult(int64(1), nil)
}

func (p *pipelined) Eval(ctx context.Context, script string, keys []string, args ...any) *redis.Cmd {
	p.pipe.Eval(ctx, script, keys, args...)
	p.loaded = true
	return redis.NewCmdResult(int64(1), nil)
}
