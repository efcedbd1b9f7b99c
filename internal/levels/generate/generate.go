package generate

import (
	"cmp"
	"context"
	"math"
	"slices"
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

	Unique     bool // only boards with one shortest solution
	Minimal    bool // only boards with no spare piece, other than a template's walls
	Unsolvable bool // only boards that are proved to have no solution, and have no lone gem
	Effort     int  // if not 0, each candidate is the hardest of so many boards, each a small change to an earlier one
	Sort       bool // shortest solutions first, and the boards with none last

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
	return int64(r.PerLength) * r.lengths()
}

// lengths is how many lengths of solution have a share of the set.
func (r *Request) lengths() int64 {
	if r.PerLength == 0 {
		return 1
	}
	return int64(r.Moves.Max - r.Moves.Min + 1)
}

// An Output takes the boards in order, on the goroutine that called [Run].
type Output struct {
	Write func(corpus.Answer) error // Pending, if the board was not searched
	// Waiting is called before each wait, with the numbers of boards and of candidates so far.
	Waiting func(made, tried int64) error
}

// Run makes the set, on all of the pool's jobs. A search that gives up ends the
// run, because to pass over its board would make the set depend on the machine.
func Run(ctx context.Context, searches *solve.Pool, request Request, out Output) error {
	if !request.Sort {
		return run(ctx, searches, &request, out)
	}
	var set []corpus.Answer
	hold := func(a corpus.Answer) error {
		set = append(set, a)
		return nil
	}
	failure := run(ctx, searches, &request, Output{Write: hold, Waiting: out.Waiting})
	slices.SortStableFunc(set, func(a, b corpus.Answer) int { return cmp.Compare(rank(a), rank(b)) })
	for i, a := range set {
		a.Number = i + 1
		if err := out.Write(a); err != nil {
			return err
		}
	}
	return failure
}

// rank is the same for every -1, since which of them are proved is no part of the order.
func rank(a corpus.Answer) int {
	if a.Status == corpus.Solved {
		return len(a.Moves)
	}
	return math.MaxInt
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
	if r.Effort > 0 {
		// Nearly every climb is kept, so one more than the set needs would be wasted.
		largest = 1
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
