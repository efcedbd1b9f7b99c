package worker

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/internal/outage"
)

const (
	pauseAfterFailure = 100 * time.Millisecond
	// An empty queue is taken to stay so for a quarter of the time that Redis has had nothing, within these bounds.
	shortestLull, idleLull = 10 * time.Millisecond, 50 * time.Millisecond
	// Among many workers it is longer still, since some other one is always looking.
	longestLull = 250 * time.Millisecond
)

// A pacer is a go-redis hook that keeps an asynq server from asking too often.
//
//   - The server tries a failed command again at once, and would spin for as long
//     as Redis is out. So a failure is followed by a pause.
//   - It asks the urgent queue before each task of the other, and that is nearly
//     always empty. So a command that has found nothing finds nothing for a moment
//     longer, without a round trip. The moment grows while the worker is idle.
type pacer struct {
	spread func(interval, longest time.Duration) time.Duration

	mu        sync.Mutex
	fruitless []question // the commands that have just found nothing
	answered  time.Time  // when one last found something
}

type question struct {
	args  []any
	asked time.Time
}

func (p *pacer) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if p.justFoundNothing(cmd) {
			return redis.Nil
		}
		err := next(ctx, cmd)
		switch {
		case err == nil:
			p.noteAnswer()
		case errors.Is(err, redis.Nil):
			p.noteNothing(cmd)
		case !redis.HasErrorPrefix(err, "NOSCRIPT"): // which only asks for a script's text
			outage.Sleep(ctx, pauseAfterFailure)
		}
		return err
	}
}

func (p *pacer) noteAnswer() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.answered = time.Now()
}

func (p *pacer) noteNothing(cmd redis.Cmder) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fruitless = append(p.fruitless, question{args: cmd.Args(), asked: time.Now()})
}

func (p *pacer) justFoundNothing(cmd redis.Cmder) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	lull := p.spread(min(max(time.Since(p.answered)/4, shortestLull), idleLull), longestLull)
	p.fruitless = slices.DeleteFunc(p.fruitless, func(q question) bool { return time.Since(q.asked) >= lull })
	return slices.ContainsFunc(p.fruitless, func(q question) bool { return reflect.DeepEqual(cmd.Args(), q.args) })
}

func (*pacer) DialHook(next redis.DialHook) redis.DialHook { return next }

func (*pacer) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}
