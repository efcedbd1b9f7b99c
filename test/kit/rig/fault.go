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

	inject injection
}

// An injection causes a fault, keeps it up for hold if it is of a kind that lasts,
// and times the recovery from when it could begin.
type injection func(ctx context.Context, t *Trial, hold time.Duration) (time.Duration, error)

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
		{Name: "worker killed", Promise: withoutWorker, inject: stopWorker(false, kill)},
		{Name: "worker frozen", Promise: withoutWorker, inject: stopWorker(false, freeze)},
		{Name: "worker sent SIGTERM", Promise: withoutWorker, inject: stopWorker(false, stopWith(syscall.SIGTERM))},
		{Name: "dispatcher killed", Promise: withoutDispatcher, inject: stopWorker(true, kill)},
		{Name: "dispatcher frozen", Promise: withoutDispatcher, inject: stopWorker(true, freeze)},
		{Name: "dispatcher sent Ctrl-C", Promise: withoutDispatcher, inject: stopWorker(true, stopWith(syscall.SIGINT))},
		{Name: "all workers killed", Promise: usual, inject: killAllWorkers},

		{Name: "Redis restarted empty", Promise: usual, inject: felt(crashRedis)},
		{Name: "Redis flushed", Promise: usual, inject: flushRedis},
		{Name: "Redis evicting", Promise: usual, inject: lasting(evict)},
		{Name: "Redis full", Promise: usual, inject: felt(fillRedis)},
		{Name: "Redis turned replica", Promise: usual, inject: felt(demoteRedis)},
		{Name: "Redis refusing scripts", Promise: usual, inject: felt(forbidScripts)},
		{Name: "Redis of the dispatcher turned replica", Promise: usual, inject: demoteDispatchersRedis},
		{Name: "Redis link cut", Promise: usual, inject: felt(cut(redisLink))},
		{Name: "Redis link silent", Promise: usual, inject: lasting(silence(redisLink))},
		{Name: "Redis link slow", Promise: usual, inject: lasting(slow(redisLink, Pace))},

		{Name: "Postgres crashed", Promise: usual, inject: felt(crashPostgres)},
		{Name: "Postgres disk full", Promise: usual, inject: felt(fillPostgres)},
		{Name: "Postgres read-only", Promise: usual, inject: felt(lockPostgres)},
		{Name: "Postgres sessions opened read-only", Promise: usual, inject: felt(openReadOnly)},
		{Name: "Postgres restarted beside a standby", Promise: usual, inject: withStandby(restartPrimary)},
		{Name: "Postgres standby promoted", Promise: usual, inject: withStandby(failOverAndBack)},
		{Name: "Postgres link cut", Promise: usual, inject: felt(cut(postgresLink))},
		{Name: "Postgres link silent", Promise: usual, inject: lasting(silence(postgresLink))},
		{Name: "Postgres link slow", Promise: usual, inject: lasting(slow(postgresLink, postgresPace))},
		{Name: "both servers crashed", Promise: usual, inject: felt(crashBoth)},

		{Name: "collector out of space", Promise: usual, inject: starveCollector},
		{Name: "tasks damaged", Promise: usual, inject: damageTasks},
		{Name: "task too new", Promise: usual, inject: upgradeTasks},
		{Name: "schema too new", Promise: usual, inject: upgradeSchema},

		{Name: "collector killed", inject: killCollector}, // a new one writes every answer again
		{Name: "enqueuer killed", inject: killEnqueuer},
		{Name: "board out of time", inject: exceedTimeout},
		{Name: "job killing its workers", inject: killOnHardBoard},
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
	took, err = f.inject(ctx, t, hold)
	if err != nil {
		return 0, err
	}
	return took, t.check()
}
