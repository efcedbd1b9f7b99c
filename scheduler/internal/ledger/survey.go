package ledger

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster"
)

// A Load sums up the tasks of a batch's current round.
type Load struct {
	Offered, Returned, Orphaned int           // tasks
	Jobs                        int           // in all tasks
	OfferedJobs, ClaimedJobs    int           // in some of them
	WaitingJobs                 int           // likewise
	OldestClaim                 time.Duration // 0 if there is none
}

// A LiveBatch is loading or running.
type LiveBatch struct {
	Batch
	Load
}

// A Survey is what the dispatcher needs to know of a cluster.
type Survey struct {
	Time    time.Time // by the clock of Postgres
	Slots   int       // of the live workers
	Offered int       // tasks, of any batch
	Stale   bool      // some task belongs to no live batch's current round
	Batches []LiveBatch
}

// isStale holds for a task t that no live batch's current round has.
const isStale = `NOT EXISTS (SELECT FROM batches b WHERE b.id = t.batch AND b.round = t.round AND b.ended_at IS NULL)`

// Survey lists the live batches oldest first.
func (l *Ledger) Survey(ctx context.Context) (s Survey, err error) {
	err = l.queryRow(ctx, "survey the cluster", `
		SELECT now(), (SELECT coalesce(sum(slots), 0) FROM workers WHERE seen_at > now() - $1::interval),
			coalesce(sum(offered), 0), coalesce(bool_or(`+isStale+`), false)
		FROM (SELECT batch, round, count(*) FILTER (WHERE state = 'offered') AS offered FROM tasks GROUP BY batch, round) AS t`,
		[]any{cluster.Lease}, &s.Time, &s.Slots, &s.Offered, &s.Stale)
	if err != nil {
		return Survey{}, err
	}
	s.Batches, err = query(ctx, l, "survey the batches", scanLiveBatch, `
		SELECT `+batchColumns+`, coalesce(offered, 0), coalesce(returned, 0), coalesce(orphaned, 0), coalesce(jobs, 0),
			coalesce(offered_jobs, 0), coalesce(claimed_jobs, 0), coalesce(waiting_jobs, 0), coalesce(now() - claimed_at, '0')
		FROM batches b LEFT JOIN (
			SELECT batch, round,
				count(*) FILTER (WHERE state = 'offered') AS offered,
				count(*) FILTER (WHERE state = 'returned') AS returned,
				count(*) FILTER (WHERE state = 'orphaned') AS orphaned,
				sum(jobs) AS jobs,
				sum(jobs) FILTER (WHERE state = 'offered') AS offered_jobs,
				sum(jobs) FILTER (WHERE state = 'claimed') AS claimed_jobs,
				sum(jobs) FILTER (WHERE state IN ('waiting', 'joining')) AS waiting_jobs,
				min(since) FILTER (WHERE state = 'claimed') AS claimed_at
			FROM (SELECT batch, round, state, since, length(digests) / $1 AS jobs FROM tasks) AS sized
			GROUP BY batch, round
		) AS t ON t.batch = b.id AND t.round = b.round
		WHERE ended_at IS NULL ORDER BY created_at`, cluster.DigestSize)
	return s, err
}

func scanLiveBatch(row pgx.CollectableRow) (b LiveBatch, err error) {
	err = row.Scan(append(b.fields(),
		&b.Offered, &b.Returned, &b.Orphaned, &b.Jobs, &b.OfferedJobs, &b.ClaimedJobs, &b.WaitingJobs, &b.OldestClaim)...)
	return b, err
}

// SetPack records the number of jobs to a task that a batch now uses.
func (l *Ledger) SetPack(ctx context.Context, id batch.ID, pack int) error {
	_, err := l.exec(ctx, "set the batch's pack", `UPDATE batches SET pack = $2 WHERE id = $1`, int64(id), pack)
	return err
}
