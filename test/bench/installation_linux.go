package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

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
func (b *bench) install(ctx context.Context, use func(*installation) error) error {
	return b.installWith(ctx, b.program, use)
}

func (b *bench) installWith(ctx context.Context, program string, use func(*installation) error) (err error) {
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
	c.program = rig.Program{Path: program}.Using(c.redis.URL(), c.database)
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
	return c.awaitWorkers(ctx, len(c.workers))
}

func (c *installation) awaitWorkers(ctx context.Context, n int) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	err := rig.Until(ctx, "the workers have joined", func() bool {
		status, err := c.program.Status(ctx)
		return err == nil && len(status.Workers) >= n
	})
	if err != nil {
		return fmt.Errorf("%w\n%s", err, &c.workers[0].Stderr)
	}
	return nil
}

func (c *installation) command(args ...string) command {
	return command{line: append([]string{c.program.Path, "--quiet"}, args...), env: c.program.Env}
}

func (c *installation) enqueue(ctx context.Context, in input, flags ...string) (batch string, used usage, err error) {
	var id strings.Builder
	used, err = c.command(append([]string{"enqueue"}, flags...)...).measure(ctx, in.path, &id)
	return strings.TrimSpace(id.String()), used, err
}

// A passage is what a batch cost from the start of enqueue to the end of collect.
type passage struct {
	wall                     time.Duration
	enqueuer, collector      usage
	redis, postgres, workers time.Duration // of CPU
}

func (c *installation) pass(ctx context.Context, in input, flags ...string) (p passage, err error) {
	var workers []int
	for _, w := range c.workers {
		workers = append(workers, w.PID())
	}
	servers := func() (redis, postgres, worker time.Duration) {
		return cpuSoFar(c.redis.PID()), cpuSoFar(c.postgres.PIDs()...), cpuSoFar(workers...)
	}
	redis, postgres, worker := servers()
	start := time.Now()
	batch, enqueuer, err := c.enqueue(ctx, in, flags...)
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
func (b *bench) coldPass(ctx context.Context, in input, flags ...string) (p passage, err error) {
	err = b.install(ctx, func(c *installation) (err error) {
		err = c.startWorkers(ctx, 1, c.program, "worker")
		if err == nil {
			p, err = c.pass(ctx, in, flags...)
		}
		return err
	})
	return p, err
}
