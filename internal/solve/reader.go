package solve

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/fangems/fangems/corpus"
)

const (
	// Chunks start small, so that searching starts at once, and double while
	// the input keeps up.
	smallestChunk = 8
	usualChunk    = 256
	largestChunk  = 2048
	// A chunk is also full once it takes caseShare bytes for each case that it may hold.
	caseShare = 1 << 10

	// linger is how long a case waits for others to share a chunk of up to the usual size.
	linger = 2 * time.Millisecond
)

// A reader gathers a stream into chunks. Next may block at any time, so a timer
// sends off a chunk that is slow to fill.
type reader struct {
	chunks  chan *chunk // closed after the last
	window  *semaphore.Weighted
	largest int // the most cases in a chunk
	done    chan struct{}
	err     error // read it only once done is closed

	mu       sync.Mutex
	open     *chunk
	capacity int
	timer    *time.Timer
}

func startReader(ctx context.Context, cases corpus.Cases, window *semaphore.Weighted, largest int) *reader {
	r := &reader{chunks: make(chan *chunk, 16), window: window, largest: largest, done: make(chan struct{}), capacity: smallestChunk}
	flush := func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.send(ctx)
	}
	r.timer = time.AfterFunc(time.Hour, flush)
	go func() {
		r.err = r.read(ctx, cases)
		flush()
		r.timer.Stop()
		close(r.done) // first, so that whoever sees the last chunk can read err
		close(r.chunks)
	}()
	return r
}

func (r *reader) read(ctx context.Context, cases corpus.Cases) error {
	last := origin()
	for ctx.Err() == nil {
		c, err := cases.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		r.mu.Lock()
		if r.open == nil {
			r.open = last.next(r.capacity)
			last = r.open
			r.timer.Reset(linger * time.Duration(max(r.capacity/usualChunk, 1)))
		}
		r.open.add(c)
		if len(r.open.answers) == cap(r.open.answers) || r.open.bytes >= int64(r.largest)*caseShare {
			r.send(ctx)
		}
		r.mu.Unlock()
	}
	return ctx.Err()
}

// send waits for room in the window. The caller holds mu.
func (r *reader) send(ctx context.Context) {
	c := r.open
	if c == nil {
		return
	}
	r.open = nil
	r.timer.Stop()
	r.capacity = min(max(2*len(c.answers), smallestChunk), r.largest)
	c.seal()
	if r.window.Acquire(ctx, c.bytes) == nil {
		send(ctx, r.chunks, c)
	}
}

// wait returns the error that ended the stream. It does not wait for input that
// may never come, which is left only when a run ends early.
func (r *reader) wait() error {
	select {
	case <-r.done:
		return r.err
	case <-time.After(readerGrace):
		return nil
	}
}
