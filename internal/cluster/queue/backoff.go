package queue

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/internal/cluster/outage"
)

const pauseAfterFailure = 100 * time.Millisecond

// backoff is a go-redis hook that pauses after any command that fails. An asynq
// server tries again at once, and would spin for as long as Redis is out.
type backoff struct{}

func (backoff) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		err := next(ctx, cmd)
		// An empty reply is no failure, nor is a request for a script's text.
		if err != nil && !errors.Is(err, redis.Nil) && !redis.HasErrorPrefix(err, "NOSCRIPT") {
			outage.Sleep(ctx, pauseAfterFailure)
		}
		return err
	}
}

func (backoff) DialHook(next redis.DialHook) redis.DialHook { return next }

func (backoff) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}
