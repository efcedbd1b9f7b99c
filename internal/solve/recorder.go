package solve

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/commit"
)

const (
	// saveEvery is how long results wait for their group to fill.
	saveEvery = 500 * time.Millisecond
	// mostUnsaved is how many jobs that the memo does not hold are kept for their
	// repeats: those given up, and those that it failed to save.
	mostUnsaved = 8192
)

// A recorder knows each job of a run from its first case until the memo has
// its result, and saves results in groups.
type recorder struct {
	memo  *guardedMemo
	saves *commit.Committer[*job]

	mu      sync.Mutex
	jobs    map[engine.Key]*job
	saved   []savedGroup
	unsaved int

	expected, assigned int // the number of the last such chunk
}

// A savedGroup is in the memo, but some chunks may have asked too early to find it there.
type savedGroup struct {
	jobs     []*job
	expected int // the number of the last of those chunks
}

// startRecorder saves so many results at once. The searchers may run a little ahead of a save that is slow.
func startRecorder(ctx context.Context, memo *guardedMemo, group int) *recorder {
	r := &recorder{memo: memo, jobs: map[engine.Key]*job{}}
	r.saves = commit.Start(commit.Config[*job]{Size: group, Wait: saveEvery, Backlog: group * 5 / 4}, func(jobs []*job) error {
		r.save(ctx, jobs)
		return nil
	})
	return r
}

// close saves what is left, once the searchers have stopped.
func (r *recorder) close() {
	_ = r.saves.Close() // a save never fails
}

// expect notes that a chunk is about to ask the memo.
func (r *recorder) expect(c *chunk) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.expected = max(r.expected, c.number)
}

// assign gives a job to each miss of a chunk, and queues the first case of each
// puzzle. Chunks come in order.
func (r *recorder) assign(c *chunk, misses []Miss) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, miss := range misses {
		s := &c.states[miss.Index]
		s.orientation = miss.Orientation
		s.job, s.repeat = r.jobs[miss.Key]
		if !s.repeat {
			s.job = &job{key: miss.Key, board: miss.Board}
			r.jobs[miss.Key] = s.job
			c.queue(miss.Index)
		}
	}
	r.assigned = c.number
	r.forget()
}

// forget drops the jobs that every chunk still to come finds in the memo. The caller holds mu.
func (r *recorder) forget() {
	for len(r.saved) > 0 && r.saved[0].expected <= r.assigned {
		for _, j := range r.saved[0].jobs {
			delete(r.jobs, j.key)
		}
		r.saved = slices.Delete(r.saved, 0, 1)
	}
}

// finish waits while the memo is behind, even in a run that has been interrupted.
func (r *recorder) finish(ctx context.Context, j *job) {
	if j.gaveUp == "" {
		_ = r.saves.Add(context.WithoutCancel(ctx), j) // a save never fails
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.keepUnsaved(j)
}

// keepUnsaved keeps a job that the memo lacks, if there is room. The caller holds mu.
func (r *recorder) keepUnsaved(j *job) {
	if r.unsaved < mostUnsaved {
		r.unsaved++
	} else {
		delete(r.jobs, j.key)
	}
}

func (r *recorder) save(ctx context.Context, group []*job) {
	saved := r.memo.save(ctx, group)

	r.mu.Lock()
	defer r.mu.Unlock()
	if saved {
		r.saved = append(r.saved, savedGroup{jobs: group, expected: r.expected})
		r.forget()
		return
	}
	for _, j := range group {
		r.keepUnsaved(j)
	}
}
