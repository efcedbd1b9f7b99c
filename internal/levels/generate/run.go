package generate

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/solve"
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
	if !request.Sort {
		return run(ctx, searches, &request, out)
	}
	set := sortedSet{}
	failure := run(ctx, searches, &request, Output{Write: set.add, Waiting: out.Waiting})
	return cmp.Or(set.writeAll(request.MaxMoves, out.Write), failure)
}

func run(ctx context.Context, searches *solve.Pool, request *Request, out Output) error {
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()

	s := newSelection(request)
	waiting := func() error { return out.Waiting(s.kept, s.tried) }
	blocks := startBlocks(ctx, &workers, searches, request)
	for s.kept < request.Total() {
		block, err := blocks.next(ctx, waiting)
		if err != nil {
			return err
		}
		for i := 0; i < len(block) && s.kept < request.Total(); i++ {
			if err := s.take(block[i], out.Write); err != nil {
				return err
			}
		}
	}
	return waiting()
}

// A blockQueue hands out runs of candidates in order, while workers examine those ahead.
type blockQueue chan chan []candidate

func startBlocks(ctx context.Context, workers *sync.WaitGroup, searches *solve.Pool, r *Request) blockQueue {
	jobs := searches.Config().Jobs
	queue := make(blockQueue, 32*jobs) // enough that one hard board idles no core for long
	var (
		claim sync.Mutex
		first int64
	)
	// Blocks start small, for a request that the first few candidates meet.
	largest := int64(1 + 4096/(r.Height.Max*r.Width.Max))
	if r.Effort > 0 || r.arranges() {
		largest = 1
	}
	if r.Effort > 0 {
		// Nearly every climb is kept, so one more than the set needs would be wasted.
		jobs = int(min(int64(jobs), r.Total()))
	}
	for range jobs {
		workers.Go(func() {
			for ctx.Err() == nil {
				done := make(chan []candidate, 1)
				claim.Lock()
				from := first
				size := min(1+first/int64(8*jobs), largest)
				first += size
				select {
				case queue <- done:
				case <-ctx.Done():
				}
				claim.Unlock()

				block := make([]candidate, size)
				for i := 0; i < len(block) && ctx.Err() == nil; i++ {
					block[i] = r.examine(ctx, searches, from+int64(i))
					r.Exclude.screen(ctx, &block[i])
				}
				done <- block
			}
		})
	}
	return queue
}

func (q blockQueue) next(ctx context.Context, waiting func() error) ([]candidate, error) {
	var done chan []candidate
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
