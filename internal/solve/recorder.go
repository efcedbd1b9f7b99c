package solve

import (
	"context"
	"sync"
	"time"

	"github.com/fangems/fangems/engine"
)

const (
	// A commit costs about one page for each row, until it has more rows than
	// the table has pages. So results wait for a large group, but not for long.
	saveGroup = 4096
	saveEvery = 500 * time.Millisecond
	// backlog is how many results may wait before the searchers do.
	backlog = saveGroup * 3 / 2
	// mostUnsaved is how many jobs that the memo does not hold are kept for their
	// repeats: those given up, and those that it failed to save.
	mostUnsaved = 8192
)

// A recorder knows each job of a run from its first case until the memo has
// its result, and saves results in groups.
type recorder struct {
	memo *guard
	wake chan struct{} // a group is full; closed when no more will come
	done chan struct{}

	mu       sync.Mutex
	room     sync.Cond // finished has been emptied
	jobs     map[engine.Key]*job
	finished []*job
	unsaved  int
}

func startRecorder(ctx context.Context, memo *guard) *recorder {
	r := &recorder{
		memo: memo,
		wake: make(chan struct{}, 1),
		done: make(chan struct{}),
		jobs: map[engine.Key]*job{},
	}
	r.room.L = &r.mu
	go func() {
		defer close(r.done)
		ticker := time.NewTicker(saveEvery)
		defer ticker.Stop()
		for more := true; more; {
			select {
			case _, more = <-r.wake:
			case <-ticker.C:
			}
			r.save(ctx)
		}
	}()
	return r
}

// close saves what is left, once the searchers have stopped.
func (r *recorder) close() {
	close(r.wake)
	<-r.done
}

// among returns the jobs for those of some keys that have one.
func (r *recorder) among(keys []engine.Key) map[engine.Key]*job {
	r.mu.Lock()
	defer r.mu.Unlock()
	found := map[engine.Key]*job{}
	for _, key := range keys {
		if j := r.jobs[key]; j != nil {
			found[key] = j
		}
	}
	return found
}

// open returns the job for a key, and whether it was there already.
func (r *recorder) open(key engine.Key, board engine.Board) (j *job, repeat bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	j, repeat = r.jobs[key]
	if !repeat {
		j = &job{key: key, board: board}
		r.jobs[key] = j
	}
	return j, repeat
}

func (r *recorder) finish(j *job) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if j.gaveUp != "" {
		r.keepUnsaved(j)
		return
	}
	for len(r.finished) >= backlog {
		r.room.Wait()
	}
	r.finished = append(r.finished, j)
	if len(r.finished) == saveGroup {
		select {
		case r.wake <- struct{}{}:
		default:
		}
	}
}

// keepUnsaved keeps a job that the memo lacks, if there is room. The caller holds mu.
func (r *recorder) keepUnsaved(j *job) {
	if r.unsaved < mostUnsaved {
		r.unsaved++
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

	saved := r.memo.save(ctx, group)

	r.mu.Lock()
	defer r.mu.Unlock()
	for _, j := range group {
		if saved {
			delete(r.jobs, j.key)
		} else {
			r.keepUnsaved(j)
		}
	}
}
