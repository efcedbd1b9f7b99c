package solve

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
)

// A chunk is some consecutive cases, which travel through a run together.
type chunk struct {
	answers []corpus.Answer
	states  []caseState // one for each answer
	bytes   int64       // its share of the window

	first  int64           // the position of its first case in the run
	number int             // from 1
	turn   <-chan struct{} // with a memo: closed once the chunk before is passed on
	passed chan struct{}   // the turn of the next

	work     []int         // the indexes that wait for a searcher
	claimed  atomic.Int32  // how many of work are taken
	left     atomic.Int32  // how many of work are not finished
	finished chan struct{} // closed when none is left

	written int // the writer has passed every answer before this index
}

// A caseState says how far a case has come.
type caseState struct {
	job         *job // with a memo: the search that answers it, unless that is known already
	orientation engine.Orientation
	repeat      bool        // job belongs to an earlier case
	busy        atomic.Bool // a searcher has yet to finish with it
	searching   atomic.Bool // its search has begun, and its Case no longer changes
	written     bool
}

// A job is the one search of a puzzle in a run with a memo.
type job struct {
	key   engine.Key
	board engine.Board
	finding
	done atomic.Bool // finding is set
}

// caseBytes is about what a case takes beyond its text. The 400 are for the job
// that it may need, with its board, its moves and its place in a map.
const caseBytes = int(unsafe.Sizeof(corpus.Answer{})+unsafe.Sizeof(caseState{})) + 400

// origin is the chunk before the first.
func origin() *chunk {
	c := &chunk{passed: make(chan struct{})}
	close(c.passed)
	return c
}

// next starts the chunk after c.
func (c *chunk) next(capacity int) *chunk {
	return &chunk{
		answers: newAnswers(capacity), bytes: 512, finished: make(chan struct{}),
		first: c.first + int64(len(c.answers)), number: c.number + 1, turn: c.passed, passed: make(chan struct{}),
	}
}

// spareAnswers keeps the memory of chunks of the common sizes. Their garbage would be most of what an easy case leaves.
var spareAnswers = map[int]*sync.Pool{usualChunk: {}, largestChunk: {}}

func newAnswers(capacity int) []corpus.Answer {
	if pool := spareAnswers[capacity]; pool != nil {
		if spare, ok := pool.Get().(*[]corpus.Answer); ok {
			return *spare
		}
	}
	return make([]corpus.Answer, 0, capacity)
}

// recycle follows the writing of the last answer. From then on only the number of answers may be read.
func (c *chunk) recycle() {
	if pool := spareAnswers[cap(c.answers)]; pool != nil {
		clear(c.answers)
		pool.Put(new(c.answers[:0]))
	}
}

func (c *chunk) add(next corpus.Case) {
	c.answers = append(c.answers, corpus.Answer{Case: next})
	c.bytes += int64(caseBytes + 2*next.Board.Height()*next.Board.Width() + len(next.ID) + len(next.Invalid))
}

// seal follows the last add.
func (c *chunk) seal() {
	c.bytes = min(c.bytes, windowBytes)
	c.states = make([]caseState, len(c.answers))
	c.work = make([]int, 0, len(c.answers))
}

// queue leaves a case to the searchers.
func (c *chunk) queue(i int) {
	c.states[i].busy.Store(true)
	c.work = append(c.work, i)
	c.left.Add(1)
}

// claim takes the first case that no searcher has.
func (c *chunk) claim() (index int, ok bool) {
	n := int(c.claimed.Add(1))
	if n > len(c.work) {
		return 0, false
	}
	return c.work[n-1], true
}

func (c *chunk) finish(i int) {
	c.states[i].busy.Store(false)
	if c.left.Add(-1) == 0 {
		close(c.finished)
	}
}

// ready reports whether the case's answer can be written.
func (s *caseState) ready() bool { return !s.busy.Load() && (s.job == nil || s.job.done.Load()) }
