//go:build linux

package rig

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"
)

// A Fault is one way to hurt a [Trial].
type Fault struct {
	Name string
	// Promise is the longest that its recovery may take. It is 0 if the time is
	// that of a whole procedure, for which nothing is promised.
	Promise time.Duration

	strike strike
}

// A strike causes a fault, keeps it up for hold if it is of a kind that lasts,
// and times the recovery from when it could begin.
type strike func(ctx context.Context, t *Trial, hold time.Duration) (time.Duration, error)

// The promises of docs/operations.md.
const (
	withoutWorker     = 8 * time.Second
	withoutDispatcher = 12 * time.Second
	usual             = 15 * time.Second
)

// Faults lists every fault.
func Faults() []Fault {
	redisLink := func(t *Trial) *Link { return t.redisLink }
	postgresLink := func(t *Trial) *Link { return t.postgresLink }
	return []Fault{
		{Name: "worker killed", Promise: withoutWorker, strike: stopWorker(false, kill)},
		{Name: "worker frozen", Promise: withoutWorker, strike: stopWorker(false, freeze)},
		{Name: "worker sent SIGTERM", Promise: withoutWorker, strike: stopWorker(false, stopWith(syscall.SIGTERM))},
		{Name: "dispatcher killed", Promise: withoutDispatcher, strike: stopWorker(true, kill)},
		{Name: "dispatcher frozen", Promise: withoutDispatcher, strike: stopWorker(true, freeze)},
		{Name: "dispatcher sent Ctrl-C", Promise: withoutDispatcher, strike: stopWorker(true, stopWith(syscall.SIGINT))},
		{Name: "all workers killed", Promise: usual, strike: killAllWorkers},

		{Name: "Redis restarted empty", Promise: usual, strike: felt(crashRedis)},
		{Name: "Redis flushed", Promise: usual, strike: flushRedis},
		{Name: "Redis evicting", Promise: usual, strike: lasting(evict)},
		{Name: "Redis full", Promise: usual, strike: felt(fillRedis)},
		{Name: "Redis turned replica", Promise: usual, strike: felt(demoteRedis)},
		{Name: "Redis refusing scripts", Promise: usual, strike: felt(forbidScripts)},
		{Name: "Redis of the dispatcher turned replica", Promise: usual, strike: demoteDispatchersRedis},
		{Name: "Redis link cut", Promise: usual, strike: felt(cut(redisLink))},
		{Name: "Redis link silent", Promise: usual, strike: lasting(silence(redisLink))},
		{Name: "Redis link slow", Promise: usual, strike: lasting(slow(redisLink, Pace))},

		{Name: "Postgres crashed", Promise: usual, strike: felt(crashPostgres)},
		{Name: "Postgres disk full", Promise: usual, strike: felt(fillPostgres)},
		{Name: "Postgres read-only", Promise: usual, strike: felt(lockPostgres)},
		{Name: "Postgres sessions opened read-only", Promise: usual, strike: felt(openReadOnly)},
		{Name: "Postgres restarted beside a standby", Promise: usual, strike: withStandby(restartPrimary)},
		{Name: "Postgres standby promoted", Promise: usual, strike: withStandby(failOverAndBack)},
		{Name: "Postgres link cut", Promise: usual, strike: felt(cut(postgresLink))},
		{Name: "Postgres link silent", Promise: usual, strike: lasting(silence(postgresLink))},
		{Name: "Postgres link slow", Promise: usual, strike: lasting(slow(postgresLink, postgresPace))},
		{Name: "both servers crashed", Promise: usual, strike: felt(crashBoth)},

		{Name: "collector killed", Promise: usual, strike: killCollector},
		{Name: "collector out of space", Promise: usual, strike: starveCollector},
		{Name: "tasks damaged", Promise: usual, strike: damageTasks},
		{Name: "task too new", Promise: usual, strike: upgradeTasks},
		{Name: "schema too new", Promise: usual, strike: upgradeSchema},

		{Name: "enqueuer killed", strike: killEnqueuer},
		{Name: "board out of time", strike: exceedTimeout},
		{Name: "job killing its workers", strike: killOnHardBoard},
	}
}

// Inject throws a fault while the batch has work outstanding, and returns how
// long the recovery took. The cluster is then whole again.
func (t *Trial) Inject(ctx context.Context, f Fault, hold time.Duration) (took time.Duration, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %w", f.Name, err)
		}
	}()
	batch, err := t.Program.Batch(ctx, t.batch)
	if err != nil {
		return 0, err
	}
	if batch.Finished == batch.Total {
		return 0, errors.New("the batch has already finished")
	}
	took, err = f.strike(ctx, t, hold)
	if err != nil {
		return 0, err
	}
	return took, t.check()
}
