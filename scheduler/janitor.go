package scheduler

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/outage"
	"github.com/fangems/fangems/scheduler/internal/ledger"
)

const (
	// Autovacuum comes once a minute, by when there can be half a million dead tasks
	// for each survey to step over. So the table is vacuumed after about so many
	// rows, where every jobsPerRow jobs count as one more.
	vacuumAfter, jobsPerRow = 8192, 32

	tidyInterval = time.Minute // of Redis
)

// A janitor does the dispatcher's housekeeping, which may be slow.
type janitor struct {
	ledger   *ledger.Ledger
	deadRows atomic.Int64 // since the last vacuum

	cannotVacuum bool
	tidied       time.Time
}

// run sweeps each second until ctx ends, and logs when that starts to fail.
func (j *janitor) run(ctx context.Context) {
	failing := false
	for outage.Sleep(ctx, time.Second) {
		err := errors.Join(j.vacuum(ctx), j.deleteAbandoned(ctx))
		if err != nil && !failing && ctx.Err() == nil {
			j.ledger.Log.Warn("housekeeping in Postgres failed; trying again each second", "error", err)
		}
		failing = err != nil
		j.tidyRedis()
	}
}

func (j *janitor) vacuum(ctx context.Context) error {
	if j.deadRows.Load() <= vacuumAfter {
		return nil
	}
	allowed, err := j.ledger.Vacuum(ctx)
	if err != nil {
		return err
	}
	if !allowed && !j.cannotVacuum {
		j.ledger.Log.Warn("this Postgres role may not vacuum the table tasks, so large batches slow down: " +
			"make it the table's owner, or from Postgres 17 grant it MAINTAIN")
	}
	j.cannotVacuum = !allowed
	j.deadRows.Store(0)
	return nil
}

func (j *janitor) deleteAbandoned(ctx context.Context) error {
	// Any sooner, others' silence may be an outage that has just ended.
	steady, err := j.ledger.SteadyFor(ctx)
	if err != nil || steady < 2*cluster.Lease {
		return err
	}
	deleted, err := j.ledger.DeleteAbandoned(ctx, 0)
	if deleted > 0 {
		j.ledger.Log.Info("deleted batches that had expired or lost their enqueuer", "batches", deleted)
	}
	return err
}

func (j *janitor) tidyRedis() {
	if time.Since(j.tidied) < tidyInterval {
		return
	}
	j.tidied = time.Now()
	if err := j.ledger.Queue.Tidy(); err != nil {
		j.ledger.Log.Debug("not all of Redis was tidied", "error", err)
	}
}
