package generate

import (
	"context"
	"sync"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
)

// A Request describes a set of boards, no two of which are the same puzzle.
type Request struct {
	Shape
	Seed uint64

	Count       int
	Moves       *Range // if not nil, the lengths that a board's shortest solution may have
	PerLength   int    // if not 0, so many boards of each of those lengths, in place of Count
	StrictMoves int    // if not 0, a board must be solved in so many moves, or be proved unsolvable

	// Exclude holds puzzles to keep out. Run adds those that it makes.
	Exclude map[engine.Key]struct{}

	// Attempts is how many candidates in a row may be dropped before Run gives
	// up. 0 means as many as suit the shape. It never changes which are kept.
	Attempts int64

	Answers  bool // search every board within MaxMoves, even if no other field needs it
	MaxMoves int
	Timeout  time.Duration
}

// Total is the number of boards in the set.
func (r *Request) Total() int64 {
	if r.PerLength == 0 {
		return int64(r.Count)
	}
	return int64(r.PerLength) * int64(r.Moves.Max-r.Moves.Min+1)
}

// An Output takes the boards in order, on the goroutine that called [Run].
type Output struct {
	Write func(corpus.Answer) error // Pending, if the board was not searched
	// Waiting is called before each wait, with the number of candidates so far.
	Waiting func(tried int64) error
}

// A candidate is a drawn board, and what has been found out about it.
type candidate struct {
	board  engine.Board // the zero Board if the draw failed
	key    engine.Key   // not computed if the result already rules the board out
	result engine.Result
	err    error // of its search
}

// Run makes the set, on all of the pool's jobs. A search that gives up ends the
// run, because to pass over its board would make the set depend on the machine.
func Run(ctx context.Context, searches *solve.Pool, request Request, out Output) error {
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()

	s := newSelection(&request)
	blocks := startBlocks(ctx, &workers, searches, &request)
	for s.kept < request.Total() {
		block, err := blocks.next(ctx, func() error { return out.Waiting(s.tried) })
		if err != nil {
			return err
		}
		for i := 0; i < len(block) && s.kept < request.Total(); i++ {
			answer, keep, err := s.consider(&block[i])
			if err == nil && keep {
				err = out.Write(answer)
			}
			if err != nil {
				return err
			}
		}
	}
	return out.Waiting(s.tried)
}

// examine draws a candidate and searches it as deep as the request needs.
func (r *Request) examine(ctx context.Context, searches *solve.Pool, index int64) (c candidate) {
	board, drawn := r.draw(r.Seed, index)
	if !drawn {
		return c
	}
	c.board = board
	limits := solve.Limits{MaxMoves: r.MaxMoves, Timeout: r.Timeout}
	if r.Moves != nil {
		limits.MaxMoves = r.Moves.Max
	} else if r.StrictMoves > 0 {
		limits.MaxMoves = 0
	}
	if r.Answers || r.Moves != nil || r.StrictMoves > 0 {
		c.result, _, c.err = searches.Search(ctx, c.board, limits)
	}
	if c.err != nil || r.accepts(c.result) {
		c.key = c.board.Canonical().Key
	}
	return c
}

func (r *Request) accepts(result engine.Result) bool {
	solved := result.Outcome == engine.Solved
	if r.Moves != nil {
		return solved && result.Depth >= r.Moves.Min && result.Depth <= r.Moves.Max
	}
	return r.StrictMoves == 0 || !solved || result.Depth <= r.StrictMoves
}

// A blockQueue hands out runs of candidates in order, while workers examine those ahead.
type blockQueue struct{ ordered chan chan []candidate }

func startBlocks(ctx context.Context, workers *sync.WaitGroup, searches *solve.Pool, r *Request) blockQueue {
	jobs := searches.Config().Jobs
	q := blockQueue{ordered: make(chan chan []candidate, 32*jobs)} // enough that one hard board idles no core for long
	var (
		claim sync.Mutex
		first int64
	)
	// Blocks start small, for a request that the first few candidates meet.
	largest := int64(1 + 4096/(r.Height.Max*r.Width.Max))
	for range jobs {
		workers.Go(func() {
			for ctx.Err() == nil {
				done := make(chan []candidate, 1)
				claim.Lock()
				from := first
				size := min(1+first/int64(8*jobs), largest)
				first += size
				select {
				case q.ordered <- done:
				case <-ctx.Done():
				}
				claim.Unlock()

				block := make([]candidate, size)
				for i := range block {
					block[i] = r.examine(ctx, searches, from+int64(i))
				}
				done <- block
			}
		})
	}
	return q
}

func (q blockQueue) next(ctx context.Context, waiting func() error) ([]candidate, error) {
	var done chan []candidate
	select {
	case done = <-q.ordered:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if len(done) == 0 {
		if err := waiting(); err != nil {
			return nil, err
		}
	}
	block := <-done // its worker stops promptly when ctx ends
	return block, ctx.Err()
}
