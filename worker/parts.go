package worker

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/internal/wire"
)

// readParts returns those of some parts of a task's batch that have finished, in order.
func (w *worker) readParts(ctx context.Context, task wire.Task, numbers cluster.Numbers) ([]cluster.Part, error) {
	return queryParts(ctx, w, task, numbers, `number, data, coalesce(failure, '')`, pgx.RowToStructByPos[cluster.Part])
}

// storedParts is [worker.readParts] for only their numbers.
func (w *worker) storedParts(ctx context.Context, task wire.Task, numbers cluster.Numbers) ([]int64, error) {
	return queryParts(ctx, w, task, numbers, `number`, pgx.RowTo[int64])
}

func queryParts[T any](ctx context.Context, w *worker, task wire.Task, numbers cluster.Numbers, columns string, scan pgx.RowToFunc[T]) (rows []T, err error) {
	err = w.Retry(ctx, "read parts", func() (err error) {
		rows, err = pgdb.Collect(ctx, w.DB, scan,
			`SELECT `+columns+` FROM parts WHERE batch = $1 AND number >= $2 AND number < $3 ORDER BY number`, task.Batch, numbers.From, numbers.To)
		return cluster.Failed("read the results of parts", err)
	})
	return rows, err
}
