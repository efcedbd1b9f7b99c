// Package queue carries tasks through Redis, with asynq. Nothing that it holds
// is the only copy.
package queue

import (
	"context"
	"log/slog"

	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/internal/cluster/outage"
)

// A Queue is one installation's asynq queue. It is safe for concurrent use.
type Queue struct {
	Name    string
	Place   string // the server and the database, with no password
	Outages *outage.Monitor

	options Options
	client  *redis.Client
	log     *slog.Logger
}

// New connects only when it has to. Outages are reported to log.
func New(options Options, installation string, log *slog.Logger) *Queue {
	return &Queue{
		Name:    "fangems-" + installation,
		Place:   options.place,
		Outages: outage.NewMonitor("Redis", log),
		options: options,
		client:  options.connect(),
		log:     log,
	}
}

// Close closes the connections.
func (q *Queue) Close() {
	_ = q.client.Close() // fails only if it is closed already
}

// DropNewest removes the newest quarter of the pending tasks, which the
// dispatcher will replace. A full Redis refuses dequeues too, so one that the
// tasks themselves have filled would otherwise never empty.
func (q *Queue) DropNewest(ctx context.Context) error {
	contents, err := q.Contents(ctx)
	if err != nil {
		return err
	}
	quarter := (len(contents.Pending) + 3) / 4
	return q.Remove(ctx, contents.Pending[:quarter])
}
