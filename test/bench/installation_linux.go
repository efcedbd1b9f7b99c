package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/cluster/work"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/test/kit/rig"
	"github.com/fangems/fangems/test/kit/testserver"
)

// postgresSettings are those of docker-compose.yml.
var postgresSettings = []string{"max_connections=300", "shared_buffers=512MB", "max_wal_size=4GB"}

// An installation is a new Redis and a new database, with their workers.
type installation struct {
	program  rig.Program
	redis    *testserver.Redis
	postgres *testserver.Postgres
	database string
	workers  []*rig.Process
}

// install runs use on an installation with no workers, and then removes it.
func (b *bench) install(ctx context.Context, use func(*installation) error) (err error) {
	if b.postgres == nil {
		b.postgres, err = testserver.StartPostgres(testserver.PostgresOptions{Durable: true, Settings: postgresSettings})
		if err != nil {
			return err
		}
	}
	c := &installation{postgres: b.postgres}
	c.redis, err = testserver.StartRedis("--maxmemory-policy", "noeviction")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.remove(context.WithoutCancel(ctx))) }()
	c.database, err = b.postgres.CreateDatabase(ctx)
	if err != nil {
		return err
	}
	c.program = rig.Program{Path: b.program}.Using(c.redis.URL(), c.database)
	if _, err := c.program.Output(ctx, "migrate"); err != nil {
		return err
	}
	return use(c)
}

// remove drops the database too, so that vacuuming it slows no later row.
func (c *installation) remove(ctx context.Context) error {
	for _, w := range c.workers {
		w.Kill()
	}
	if err := c.redis.Close(); err != nil || c.database == "" {
		return err
	}
	address, err := url.Parse(c.database)
	if err != nil {
		return err
	}
	conn, err := pgx.Connect(ctx, c.postgres.URL())
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, "DROP DATABASE "+pgx.Identifier{address.Path[1:]}.Sanitize()+" WITH (FORCE)")
	return err
}

// startWorkers starts workers, and waits until the cluster knows them all.
func (c *installation) startWorkers(ctx context.Context, n int, program rig.Program, args ...string) error {
	for range n {
		w, err := program.Start(args...)
		if err != nil {
			return err
		}
		c.workers = append(c.workers, w)
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	err := rig.Until(ctx, "the workers have joined", func() bool {
		status, err := c.program.Status(ctx)
		return err == nil && len(status.Workers) == len(c.workers)
	})
	if err != nil {
		return fmt.Errorf("%w\n%s", err, &c.workers[0].Stderr)
	}
	return nil
}

func (c *installation) command(args ...string) command {
	return command{line: append([]string{c.program.Path, "--quiet"}, args...), env: c.program.Env}
}

func (c *installation) enqueue(ctx context.Context, in input, pack int) (batch string, used usage, err error) {
	var id strings.Builder
	used, err = c.command("enqueue", "--pack", strconv.Itoa(pack)).measure(ctx, in.path, &id)
	return strings.TrimSpace(id.String()), used, err
}

// A passage is what a batch cost from the start of enqueue to the end of collect.
type passage struct {
	wall                     time.Duration
	enqueuer, collector      usage
	redis, postgres, workers time.Duration // of CPU
}

func (c *installation) pass(ctx context.Context, in input, pack int) (p passage, err error) {
	var workers []int
	for _, w := range c.workers {
		workers = append(workers, w.PID())
	}
	servers := func() (redis, postgres, worker time.Duration) {
		return cpuSoFar(c.redis.PID()), cpuSoFar(c.postgres.PIDs()...), cpuSoFar(workers...)
	}
	redis, postgres, worker := servers()
	start := time.Now()
	batch, enqueuer, err := c.enqueue(ctx, in, pack)
	if err != nil {
		return p, err
	}
	p.enqueuer = enqueuer
	p.collector, err = c.command("collect", batch).answer(ctx, in)
	p.wall = time.Since(start)
	p.redis, p.postgres, p.workers = servers()
	p.redis -= redis
	p.postgres -= postgres
	p.workers -= worker
	return p, err
}

// coldPass sends an input through a new installation with one worker.
func (b *bench) coldPass(ctx context.Context, in input, pack int) (p passage, err error) {
	err = b.install(ctx, func(c *installation) (err error) {
		err = c.startWorkers(ctx, 1, c.program, "worker")
		if err == nil {
			p, err = c.pass(ctx, in, pack)
		}
		return err
	})
	return p, err
}

// With this argument the benchmark is a worker whose every search takes searchWait.
const (
	waitingWorkerCommand = "waiting-worker"
	searchWait           = 20 * time.Millisecond
)

// waitingWorker still searches its tiny boards, within the wait, so that its answers can be checked.
func waitingWorker(ctx context.Context) error {
	wait := func(searches solve.Searcher) solve.Searcher {
		return solve.SearchFunc(func(ctx context.Context, b engine.Board, limits solve.Limits) (engine.Result, solve.Effort, error) {
			defer func(end time.Time) { time.Sleep(time.Until(end)) }(time.Now().Add(searchWait))
			return searches.Search(ctx, b, limits)
		})
	}
	return work.Run(ctx, work.Config{
		Redis: os.Getenv("FANGEMS_REDIS"), Postgres: os.Getenv("FANGEMS_POSTGRES"), Pool: solve.PoolConfig{Jobs: 1, Wrap: wait}, Logger: slog.Default(),
	})
}
