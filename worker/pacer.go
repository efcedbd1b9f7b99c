package worker

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/internal/outage"
)

const (
	pauseAfterFailure = 100 * time.Millisecond
	nothingHolds      = 10 * time.Millisecond
)

// A pacer is a go-redis hook that keeps an asynq server from asking too often.
//
//   - The server tries a failed command again at once, and would spin for as long
//     as Redis is out. So a failure is followed by a pause.
//   - It asks the urgent queue before each task of the other, and that is nearly
//     always empty. So a command that has found nothing finds nothing for a moment
//     longer, without a round trip.
type pacer struct {
	mu        sync.Mutex
	fruitless []any // the arguments of the last command that found nothing
	asked     time.Time
}

func (p *pacer) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if p.justFoundNothing(cmd) {
			return redis.Nil
		}
		err := next(ctx, cmd)
		switch {
		case errors.Is(err, redis.Nil):
			p.noteNothing(cmd)
		case err != nil && !redis.HasErrorPrefix(err, "NOSCRIPT"): // which only asks for a script's text
			outage.Sleep(ctx, pauseAfterFailure)
		}
		return err
	}
}

func (p *pacer) noteNothing(cmd redis.Cmder) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fruitless = cmd.Args()
	p.asked = time.Now()
}

func (p *pacer) justFoundNothing(cmd redis.Cmder) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Since(p.asked) < nothingHolds && reflect.DeepEqual(cmd.Args(), p.fruitless)
}

func (*pacer) DialHook(next redis.DialHook) redis.DialHook { return next }

func (*pacer) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}
