package queue

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/internal/cluster/outage"
)

const pauseAfterFailure = 100 * time.Millisecond

// backoff is a go-redis hook for what an asynq server does not tell. The server
// tries a failed command again at once, and would spin for as long as Redis is
// out. And it keeps to itself that the queue is empty, which is its only nil reply.
type backoff struct{ empty func() }

func (b backoff) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		err := next(ctx, cmd)
		switch {
		case errors.Is(err, redis.Nil):
			b.empty()
		case err != nil && !redis.HasErrorPrefix(err, "NOSCRIPT"): // which only asks for a script's text
			outage.Sleep(ctx, pauseAfterFailure)
		}
		return err
	}
}

func (backoff) DialHook(next redis.DialHook) redis.DialHook { return next }

func (backoff) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}
