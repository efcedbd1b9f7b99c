package solve

import (
	"context"
	"sync"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store"
)

const (
	// A commit costs about one page for each row, until it has more rows than
	// the table has pages. So results wait for a large group, but not for long.
	saveGroup = 4096
	saveEvery = 500 * time.Millisecond
	// backlog is how many results may wait before the searchers do.
	backlog = saveGroup * 3 / 2
	// strays is how many jobs that the memo does not hold are kept for their
	// repeats: those given up, and those that it failed to save.
	strays = 8192
)

// A recorder knows each job of a run from its first case until the memo has
// its result, and saves results in groups.
type recorder struct {
	memo guard
	wake chan struct{} // a group is full; closed when no more will come
	done chan struct{}

	mu       sync.Mutex
	room     sync.Cond // finished has been emptied
	jobs     map[engine.Key]*job
	finished []*job
	strays   int
}

func startRecorder(ctx context.Context, memo store.Memo, warn func(error)) *recorder {
	r := &recorder{
		memo: guard{memo: memo, warn: warn},
		wake: make(chan struct{}, 1),
		done: make(chan struct{}),
		jobs: map[engine.Key]*job{},
	}
	r.room.L = &r.mu
	go func() {
		defer close(r.done)
		ticker := time.NewTicker(saveEvery)
		defer ticker.Stop()
		for more := true; more; r.save(ctx) {
			select {
			case _, more = <-r.wake:
			case <-ticker.C:
			}
		}
	}()
	return r
}

// close saves what is left, once the searchers have stopped.
func (r *recorder) close() {
	close(r.wake)
	<-r.done
}

// job returns the job for a key, or nil.
func (r *recorder) job(key engine.Key) *job {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.jobs[key]
}

// open returns the job for a key, and whether it was there already.
func (r *recorder) open(key engine.Key, board engine.Board) (j *job, repeat bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if j, repeat = r.jobs[key]; !repeat {
		j = &job{key: key, board: board}
		r.jobs[key] = j
	}
	return j, repeat
}

func (r *recorder) finish(j *job) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if j.gaveUp != "" {
		r.strand(j)
		return
	}
	for len(r.finished) >= backlog {
		r.room.Wait()
	}
	if r.finished = append(r.finished, j); len(r.finished) == saveGroup {
		select {
		case r.wake <- struct{}{}:
		default:
		}
	}
}

// strand keeps a job that the memo lacks, if there is room. The caller holds mu.
func (r *recorder) strand(j *job) {
	if r.strays < strays {
		r.strays++
	} else {
		delete(r.jobs, j.key)
	}
}

func (r *recorder) save(ctx context.Context) {
	r.mu.Lock()
	group := r.finished
	r.finished = nil
	r.room.Broadcast()
	r.mu.Unlock()
	if len(group) == 0 {
		return
	}

	entries := make([]store.Entry, len(group))
	for i, j := range group {
		entries[i] = store.Entry{Key: j.key, Board: j.board, Result: j.result, Engine: engine.Version}
	}
	saved := r.memo.save(ctx, entries)

	r.mu.Lock()
	defer r.mu.Unlock()
	for _, j := range group {
		if saved {
			delete(r.jobs, j.key)
		} else {
			r.strand(j)
		}
	}
}
