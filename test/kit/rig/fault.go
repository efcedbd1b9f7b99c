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
	// Unbounded says that the time is that of a whole procedure, for which
	// nothing is promised, and not of a recovery.
	Unbounded bool

	strike strike
}

// A strike causes a fault, keeps it up for hold if it is of a kind that lasts,
// and times the recovery from when it could begin.
type strike func(ctx context.Context, t *Trial, hold time.Duration) (time.Duration, error)

// Faults lists every fault.
func Faults() []Fault {
	redisLink := func(t *Trial) *Link { return t.redisLink }
	postgresLink := func(t *Trial) *Link { return t.postgresLink }
	return []Fault{
		{Name: "worker killed", strike: stopWorker(false, kill)},
		{Name: "worker frozen", strike: stopWorker(false, freeze)},
		{Name: "worker sent SIGTERM", strike: stopWorker(false, stopWith(syscall.SIGTERM))},
		{Name: "dispatcher killed", strike: stopWorker(true, kill)},
		{Name: "dispatcher frozen", strike: stopWorker(true, freeze)},
		{Name: "dispatcher sent Ctrl-C", strike: stopWorker(true, stopWith(syscall.SIGINT))},
		{Name: "all workers killed", strike: killAllWorkers},

		{Name: "Redis restarted empty", strike: felt(crashRedis)},
		{Name: "Redis flushed", strike: flushRedis},
		{Name: "Redis evicting", strike: lasting(evict)},
		{Name: "Redis full", strike: felt(fillRedis)},
		{Name: "Redis turned replica", strike: felt(demoteRedis)},
		{Name: "Redis refusing scripts", strike: felt(forbidScripts)},
		{Name: "Redis of the dispatcher turned replica", strike: demoteDispatchersRedis},
		{Name: "Redis link cut", strike: felt(cut(redisLink))},
		{Name: "Redis link silent", strike: lasting(silence(redisLink))},
		{Name: "Redis link slow", strike: lasting(slow(redisLink, Pace))},

		{Name: "Postgres crashed", strike: felt(crashPostgres)},
		{Name: "Postgres disk full", strike: felt(fillPostgres)},
		{Name: "Postgres read-only", strike: felt(lockPostgres)},
		{Name: "Postgres sessions opened read-only", strike: felt(openReadOnly)},
		{Name: "Postgres restarted beside a standby", strike: withStandby(restartPrimary)},
		{Name: "Postgres standby promoted", strike: withStandby(failOverAndBack)},
		{Name: "Postgres link cut", strike: felt(cut(postgresLink))},
		{Name: "Postgres link silent", strike: lasting(silence(postgresLink))},
		{Name: "Postgres link slow", strike: lasting(slow(postgresLink, 0))},
		{Name: "both servers crashed", strike: felt(crashBoth)},

		{Name: "collector killed", strike: killCollector},
		{Name: "collector out of space", strike: starveCollector},
		{Name: "tasks damaged", strike: damageTasks},
		{Name: "task too new", strike: upgradeTasks},
		{Name: "schema too new", strike: upgradeSchema},

		{Name: "enqueuer killed", strike: killEnqueuer, Unbounded: true},
		{Name: "board out of time", strike: exceedTimeout, Unbounded: true},
		{Name: "job killing its workers", strike: killOnHardBoard, Unbounded: true},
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
