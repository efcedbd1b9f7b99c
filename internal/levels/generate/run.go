package generate

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/wire"
)

// An Output takes the boards in order, on the goroutine that called [Run].
type Output struct {
	Write func(corpus.Answer) error // Pending, if the board was not searched
	// Waiting hears the numbers of boards and of candidates so far: before each
	// wait, every second of a long one, and at the end.
	Waiting func(made, tried int64) error
}

// Run makes the set, on all of the pool's jobs. A search that gives up ends the
// run, because to pass over its board would make the set depend on the machine.
func Run(ctx context.Context, searches *solve.Pool, request Request, out Output) error {
	return request.Deliver(out.Write, func(keep func(wire.Answer) error) error {
		return request.run(ctx, searches, keep, out.Waiting)
	})
}

// Deliver writes the boards that produce keeps, as the set has them: in its order,
// numbered, and each with its key as its id, which no other board of any set shares.
func (r *Request) Deliver(write func(corpus.Answer) error, produce func(keep func(wire.Answer) error) error) error {
	number := 0
	deliver := func(board wire.Answer) error {
		number++
		a := corpus.Answer{Case: corpus.Case{Number: number, ID: `"` + board.Detail.Key.String() + `"`}}
		board.FillIn(&a)
		if a.Status == wire.Unsearched {
			a.Status = corpus.Pending
		}
		return write(a)
	}
	if !r.Sort {
		return produce(deliver)
	}
	var set sortedSet
	defer set.close()
	failure := produce(set.add)
	return cmp.Or(set.each(deliver), failure)
}

func (r *Request) run(ctx context.Context, searches *solve.Pool, keep func(wire.Answer) error, progress func(made, tried int64) error) error {
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()

	s := NewSelection(r)
	waiting := func() error { return progress(s.kept, s.tried) }
	blocks := startBlocks(ctx, &workers, searches, s)
	for !s.Complete() {
		block, err := blocks.next(ctx, waiting)
		if err != nil {
			return err
		}
		if err := s.Take(block, keep); err != nil {
			return err
		}
	}
	return waiting()
}

// A blockQueue hands out blocks of candidates in order, while workers examine those ahead.
type blockQueue chan chan []wire.Candidate

func startBlocks(ctx context.Context, workers *sync.WaitGroup, searches *solve.Pool, s *Selection) blockQueue {
	jobs := searches.Config().Jobs
	queue := make(blockQueue, 32*jobs) // enough that one hard board idles no core for long
	var (
		claim sync.Mutex
		next  int64
	)
	if s.Effort > 0 {
		// Nearly every climb is kept, so one more than the set needs would be wasted.
		jobs = int(min(int64(jobs), s.Total()))
	}
	for range jobs {
		workers.Go(func() {
			for ctx.Err() == nil {
				done := make(chan []wire.Candidate, 1)
				claim.Lock()
				number := next
				next++
				select {
				case queue <- done:
				case <-ctx.Done():
				}
				claim.Unlock()

				block, _ := s.Examine(ctx, searches, number, s.Full()) // its only error is ctx's
				done <- block
			}
		})
	}
	return queue
}

func (q blockQueue) next(ctx context.Context, waiting func() error) ([]wire.Candidate, error) {
	var done chan []wire.Candidate
	select {
	case done = <-q:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	for {
		if len(done) == 0 {
			if err := waiting(); err != nil {
				return nil, err
			}
		}
		select {
		case block := <-done: // its worker stops promptly when ctx ends
			return block, ctx.Err()
		case <-time.After(time.Second):
		}
	}
}
