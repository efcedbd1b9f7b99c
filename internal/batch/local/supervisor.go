package local

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/fangems/fangems/internal/batch"
)

const (
	// maxRunners bounds the batches under way, and so the memory of their
	// runs. Those with the least left to do go first.
	maxRunners = 16
	// reviewEvery is how soon a round that failed, as on a full disk, is tried again.
	reviewEvery = 2 * time.Second
	// abandonedAfter is how long a loading batch lasts untouched.
	abandonedAfter = 10 * time.Second
)

// supervise keeps one invariant: the runners are those of the batches that the
// file says are running. So cancelling, retrying and resuming after a crash
// are all the same thing, a change to the file and a review.
func (b *Backend) supervise(ctx context.Context) {
	ticker := time.NewTicker(reviewEvery)
	defer ticker.Stop()
	for ctx.Err() == nil {
		b.report(ctx, b.review(ctx))
		select {
		case <-ctx.Done():
		case <-b.file.reviewDue:
		case <-ticker.C:
			b.report(ctx, b.sweep(ctx))
		}
	}
}

func (b *Backend) review(ctx context.Context) error {
	f := b.file
	due, err := f.records(ctx, f.db.Reader, "WHERE state = 'running' ORDER BY total - finished, created_at LIMIT ?", maxRunners)
	if err != nil {
		return err
	}
	for _, r := range f.allRunners() {
		if !slices.ContainsFunc(due, func(d batch.Record) bool { return d.ID == r.batch.ID && d.Round == r.batch.Round }) {
			r.stop()
		}
	}
	for _, record := range due {
		if f.runnerOf(record.ID) == nil {
			b.start(ctx, record)
		}
	}
	return nil
}

func (b *Backend) start(ctx context.Context, record batch.Record) {
	ctx, stop := context.WithCancel(ctx)
	r := &runner{file: b.file, batch: record, stop: stop}
	r.saved.Set(time.Now(), 0)
	b.file.setRunner(record.ID, r)
	b.background.Go(func() {
		defer stop()
		err := r.run(ctx)
		b.file.setRunner(record.ID, nil)
		if err == nil || ctx.Err() != nil || errors.Is(err, errOvertaken) || errors.Is(err, batch.ErrNotFound) {
			b.file.requestReview()
			return
		}
		b.report(ctx, err)
	})
}

// sweep deletes what uploaders that died have left.
func (b *Backend) sweep(ctx context.Context) error {
	const abandoned = "FROM batches WHERE state = 'loading' AND changed_at < ?"
	cutoff := now() - abandonedAfter.Milliseconds()
	var found bool
	if err := b.file.queryRow(ctx, "SELECT EXISTS (SELECT 1 "+abandoned+")", []any{cutoff}, &found); err != nil || !found {
		return err
	}
	return b.file.write(ctx, 0, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "DELETE "+abandoned, cutoff)
		return err
	})
}

func (b *Backend) report(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		b.config.Logger.Warn("batches are held up, and will be tried again", "error", err)
	}
}

// runnerOf returns nil unless the batch is being searched.
func (f *file) runnerOf(id batch.ID) *runner {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.runners[id]
}

func (f *file) allRunners() []*runner {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Collect(maps.Values(f.runners))
}

// setRunner takes nil for none.
func (f *file) setRunner(id batch.ID, r *runner) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if r == nil {
		delete(f.runners, id)
	} else {
		f.runners[id] = r
	}
}
