package local

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"
)

const (
	// maxRunners bounds the batches under way, and so the memory of their
	// pipelines. Those with the least left to do go first.
	maxRunners = 16
	// reviewEvery is how soon a round that failed, as on a full disk, is tried again.
	reviewEvery = 2 * time.Second
	// abandonedAfter is how long a loading batch lasts without its uploader's heartbeat.
	abandonedAfter = 5 * reviewEvery
)

// supervise keeps one invariant: the runners are those of the batches that the
// file says are running. So cancelling, retrying and resuming after a crash
// are all the same thing, a change to the file and a review.
func (b *Backend) supervise(ctx context.Context) {
	ticker := time.NewTicker(reviewEvery)
	defer ticker.Stop()
	for err := b.review(ctx); ; {
		b.complain(ctx, err)
		select {
		case <-ctx.Done():
			return
		case <-b.reviewDue:
			err = b.review(ctx)
		case <-ticker.C:
			err = errors.Join(b.review(ctx), b.sweep(ctx))
		}
	}
}

func (b *Backend) requestReview() {
	select {
	case b.reviewDue <- struct{}{}:
	default:
	}
}

func (b *Backend) review(ctx context.Context) error {
	rounds, err := queryAll(ctx, b.db.Reader, func(rows *sql.Rows, r *round) error {
		return rows.Scan(&r.batch, &r.number, &r.limits.MaxMoves, &r.limits.Timeout)
	}, "SELECT id, round, max_moves, timeout_ns FROM batches WHERE state = 'running' ORDER BY total - finished, created_at LIMIT ?", maxRunners)
	if err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, r := range b.runners {
		if !slices.Contains(rounds, r.round) {
			r.stop()
		}
	}
	for _, round := range rounds {
		if b.runners[round.batch] == nil {
			b.start(ctx, round)
		}
	}
	return nil
}

// start needs b.mu.
func (b *Backend) start(ctx context.Context, round round) {
	ctx, stop := context.WithCancel(ctx)
	begun := sample{at: time.Now()}
	r := &runner{round: round, backend: b, stop: stop, pace: pace{newer: begun, older: begun}}
	b.runners[round.batch] = r
	b.work.Go(func() {
		defer stop()
		err := r.run(ctx)
		b.mu.Lock()
		delete(b.runners, round.batch)
		b.mu.Unlock()
		// No rows means that the batch was deleted under it.
		if err == nil || ctx.Err() != nil || errors.Is(err, errOvertaken) || errors.Is(err, sql.ErrNoRows) {
			b.requestReview()
			return
		}
		b.complain(ctx, err)
	})
}

// sweep deletes what uploaders that died have left.
func (b *Backend) sweep(ctx context.Context) error {
	var loading bool
	if err := b.db.Reader.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM batches WHERE state = 'loading')").Scan(&loading); err != nil || !loading {
		return err
	}
	return b.write(ctx, func(tx *sql.Tx) error {
		now := time.Now()
		for id := range b.uploads.Range {
			if _, err := tx.ExecContext(ctx, "UPDATE batches SET changed_at = ? WHERE id = ? AND state = 'loading'", now.UnixMilli(), id); err != nil {
				return err
			}
		}
		_, err := tx.ExecContext(ctx, "DELETE FROM batches WHERE state = 'loading' AND changed_at < ?", now.Add(-abandonedAfter).UnixMilli())
		return err
	})
}

// complain logs a failure of background work, at most once a minute.
func (b *Backend) complain(ctx context.Context, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err != nil && ctx.Err() == nil && time.Since(b.complained) > time.Minute {
		b.complained = time.Now()
		b.logger.Warn("batches are held up, and will be tried again", "error", b.db.Fail("use", err))
	}
}
