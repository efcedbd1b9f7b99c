// Package worker runs a cluster's searches.
//
// A worker takes tasks from Redis, searches their boards, and commits the
// results to Postgres in groups. Workers may join, leave or die at any time.
// They elect one of themselves to dispatch as well.
package worker

import (
	"context"
	"log/slog"

	"github.com/fangems/fangems/internal/cluster/work"
	"github.com/fangems/fangems/internal/solve"
)

// Config sets up a worker. The zero Config uses the whole machine, and the
// servers of docker-compose.yml.
type Config struct {
	Redis    string // a redis://, rediss://, unix:// or redis-sentinel:// URL
	Postgres string // anything that pgx accepts

	Jobs   int    // searches at once; 0 means one for each core
	Memory int64  // bytes for all searches together; 0 means half of what the machine or container allows
	Kernel string // "" means the fastest

	Listen string       // where to serve /metrics, /healthz and /readyz; "" means nowhere
	Logger *slog.Logger // nil means [slog.Default]
}

// Run works until ctx ends. It then finishes or hands back its jobs, and returns nil.
//
// It fails if Redis or Postgres cannot be used at the start, and outlasts
// any later outage. It also hands its jobs back and fails if it meets a schema
// or a task that is newer than it knows.
func Run(ctx context.Context, config Config) error {
	return work.Run(ctx, work.Config{
		Redis:    config.Redis,
		Postgres: config.Postgres,
		Pool:     solve.PoolConfig{Jobs: config.Jobs, Memory: config.Memory, Kernel: config.Kernel},
		Listen:   config.Listen,
		Logger:   config.Logger,
	})
}
