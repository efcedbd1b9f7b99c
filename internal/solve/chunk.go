package solve

import (
	"context"
	"sync/atomic"
	"unsafe"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
)

// A chunk is some consecutive cases, and a link in the list of a run.
type chunk struct {
	slots []slot
	bytes int64 // its share of the window

	work     []*slot      // the slots that wait for a searcher
	claimed  atomic.Int32 // how many of work are taken
	left     atomic.Int32 // how many of work are not finished
	finished chan struct{}

	next   *chunk // nil after the last; read it only once linked is closed
	linked chan struct{}
}

// A slot is a case on its way to an answer.
type slot struct {
	answer      corpus.Answer
	job         *job // with a memo: the search that answers it, unless that is known already
	orientation engine.Orientation
	repeat      bool        // job belongs to an earlier slot, which is written first
	busy        atomic.Bool // a searcher has yet to finish with it
}

// A job is the one search of a puzzle in a run with a memo.
type job struct {
	key   engine.Key
	board engine.Board
	finding
}

func newChunk(capacity int) *chunk {
	return &chunk{
		slots:    make([]slot, 0, capacity),
		bytes:    int64(capacity)*int64(unsafe.Sizeof(slot{})) + 512,
		finished: make(chan struct{}),
		linked:   make(chan struct{}),
	}
}

// jobBytes is about what a job takes, with its board, its moves and its place in a map.
const jobBytes = 400

// add charges for the case, and for the job that it may need.
func (c *chunk) add(next corpus.Case) {
	c.slots = c.slots[:len(c.slots)+1]
	c.slots[len(c.slots)-1].answer.Case = next
	c.bytes += int64(jobBytes + 2*next.Board.Height()*next.Board.Width() + len(next.ID) + len(next.Invalid))
}

// queue leaves a slot to the searchers.
func (c *chunk) queue(s *slot) {
	if c.work == nil {
		c.work = make([]*slot, 0, len(c.slots))
	}
	s.busy.Store(true)
	c.work = append(c.work, s)
}

// link hands next to the searchers and the writer. Nil ends the list.
func (c *chunk) link(next *chunk) {
	if next != nil {
		if next.left.Store(int32(len(next.work))); len(next.work) == 0 {
			close(next.finished)
		}
	}
	c.next = next
	close(c.linked)
}

// following waits for the next chunk. It is nil after the last, or if ctx ends.
func (c *chunk) following(ctx context.Context) *chunk {
	select {
	case <-c.linked:
		return c.next
	case <-ctx.Done():
		return nil
	}
}

// claim takes the first slot that no searcher has, or returns nil.
func (c *chunk) claim() *slot {
	if i := int(c.claimed.Add(1)); i <= len(c.work) {
		return c.work[i-1]
	}
	return nil
}

func (c *chunk) finish(s *slot) {
	s.busy.Store(false)
	if c.left.Add(-1) == 0 {
		close(c.finished)
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
