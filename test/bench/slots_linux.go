package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/test/kit/rig"
	"github.com/fangems/fangems/test/kit/testserver"
	"github.com/fangems/fangems/worker"
)

// A fleet is workers whose searches are waits, so that one machine can stand for many.
type fleet struct {
	workers, slots int // of each
	wait           time.Duration
	boardsEach     int // slot
	pooled         bool
}

// poolerSettings leave Postgres at most 50 connections.
const poolerSettings = `pool_mode = transaction
auth_type = scram-sha-256
default_pool_size = 50
max_db_connections = 50
max_client_conn = 1000`

func (b *bench) manyWorkers(ctx context.Context) error {
	return b.runFleet(ctx, fleet{workers: min(b.workers, 32), slots: 1, wait: 20 * time.Millisecond, boardsEach: 500}, 85)
}

func (b *bench) manySlots(ctx context.Context) error {
	return b.runFleet(ctx, fleet{workers: b.workers, slots: 8, wait: 500 * time.Millisecond, boardsEach: 80, pooled: true}, 90)
}

// runFleet compares a batch's whole time with that of its waits alone.
func (b *bench) runFleet(ctx context.Context, f fleet, atLeast float64) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	slots := f.workers * f.slots
	in, err := b.generate("distinct level", distinctLevels(), slots*b.scaled(f.boardsEach), 0)
	if err != nil {
		return err
	}
	embedded, err := b.solver(ctx, in, 0)()
	if err != nil {
		return err
	}
	return b.install(ctx, func(c *installation) (err error) {
		how := fmt.Sprintf("%s slots in %d workers, with %v waits for searches", humanize.Comma(int64(slots)), f.workers, f.wait)
		if f.pooled {
			var pooler *testserver.PgBouncer
			pooler, err = testserver.StartPgBouncer(c.database, poolerSettings)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, pooler.Close()) }()
			c.program = rig.Program{Path: c.program.Path}.Using(c.redis.URL(), pooler.URL())
			how += ", behind PgBouncer"
		}
		waiting := rig.Program{Path: self, Env: c.program.Env}
		err = c.startWorkers(ctx, 1, waiting, fleetCommand, strconv.Itoa(f.workers), strconv.Itoa(f.slots), f.wait.String())
		if err == nil {
			err = c.awaitWorkers(ctx, f.workers)
		}
		if err != nil {
			return err
		}
		p, err := c.pass(ctx, in)
		if err != nil {
			return err
		}
		ideal := f.wait * time.Duration(in.boards/slots)
		b.add(row{
			what: "Efficiency of " + how, figure: 100 * float64(ideal) / float64(p.wall), unit: "%", atLeast: atLeast,
			raw: fmt.Sprintf("%s for %s of waits", brief(p.wall), brief(ideal)),
		})
		b.addCost(humanize.Comma(int64(slots))+" waiting slots", in, embedded, p)
		return nil
	})
}

// With this argument, and then the workers, their slots and the wait, the benchmark is a fleet.
const fleetCommand = "fleet"

// beFleet runs the workers in this process, each with its own connections. They
// stand for other machines, and as processes their switching would take the
// cores that Redis and Postgres need. They still search their tiny boards,
// within the wait, so that the answers can be checked.
func beFleet(ctx context.Context, workers, slots, wait string) error {
	n, errWorkers := strconv.Atoi(workers)
	jobs, errSlots := strconv.Atoi(slots)
	searchTime, errWait := time.ParseDuration(wait)
	if err := errors.Join(errWorkers, errSlots, errWait); err != nil {
		return err
	}
	wrap := func(searches solve.Searcher) solve.Searcher {
		return solve.SearchFunc(func(ctx context.Context, b engine.Board, limits solve.Limits) (engine.Result, solve.Effort, error) {
			defer func(end time.Time) { time.Sleep(time.Until(end)) }(time.Now().Add(searchTime))
			return searches.Search(ctx, b, limits)
		})
	}
	config := worker.Config{Redis: os.Getenv("FANGEMS_REDIS"), Postgres: os.Getenv("FANGEMS_POSTGRES"), Jobs: jobs, Wrap: wrap}
	group, ctx := errgroup.WithContext(ctx)
	for range n {
		group.Go(func() error { return worker.Run(ctx, config) })
	}
	return group.Wait()
}
