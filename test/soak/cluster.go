//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/outage"
	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/rig"
	"github.com/fangems/fangems/test/kit/testserver"
)

const (
	// A batch has work for this long for each fault, and for spareFaults more.
	timePerFault = 10 * time.Second
	spareFaults  = 10
	// patience ends a fault from which the cluster does not recover.
	patience = 2 * time.Minute
	// bytesPerBoard is more than Postgres needs.
	bytesPerBoard = 400
)

// A shape is how a cluster is set up.
type shape struct{ pack, workers, jobs int }

// shapes are dealt to the clusters in turn. Only the other work has automatic packs,
// since with those a batch that outlasts the faults would need tens of millions of boards.
var shapes = []shape{{64, 2, 1}, {1, 3, 2}, {4, 3, 2}, {1, 2, 2}, {16, 2, 1}, {1, 3, 1}, {2, 2, 2}, {1, 3, 2}}

// boardsFor is the most boards that the cluster can answer in some time.
func (s shape) boardsFor(d time.Duration) int {
	// A worker asks its two queues for one task at a time, and a lone slot also waits to acknowledge it.
	perTask := 2 * rig.Pace
	if s.jobs == 1 {
		perTask += rig.Pace
	}
	return int(d/perTask) * s.workers * s.pack
}

// A cluster is one Redis, one Postgres, its workers and one batch.
type cluster struct {
	number  int
	options options
	plan    []plannedFault
	results *report

	trial rig.Trial
}

// load starts the servers and enqueues the batch. The caller closes the cluster, even after an error.
func (c *cluster) load(ctx context.Context) (err error) {
	shape := shapes[c.number%len(shapes)]
	count := shape.boardsFor(time.Duration(len(c.plan)+spareFaults) * timePerFault)
	program := rig.Program{Path: c.options.program}
	c.trial = rig.Trial{
		Program: program, Subject: program, Pack: strconv.Itoa(shape.pack), Workers: shape.workers, Jobs: shape.jobs,
		Boards: boardtest.Boards(mixed, count, c.options.seed+uint64(c.number)<<32),
	}
	c.trial.Dir, err = os.MkdirTemp("", "fangems-soak-")
	if err != nil {
		return err
	}
	c.trial.Redis, err = testserver.StartRedis()
	if err != nil {
		return err
	}
	c.trial.Postgres, err = testserver.StartPostgres(testserver.PostgresOptions{
		Durable: true, Settings: []string{"max_wal_size=128MB"}, DiskSize: 384<<20 + int64(len(c.plan))<<22 + int64(count)*bytesPerBoard,
	})
	if err != nil {
		return err
	}
	return c.trial.Load(ctx)
}

// mixed draws mostly tiny boards, so that the time goes to the cluster's machinery.
func mixed(rng *rand.Rand) engine.Board {
	if rng.IntN(64) == 0 {
		return boardtest.Judge(rng)
	}
	return boardtest.Level(rng)
}

// hasOtherWork holds for few clusters, since that work takes much of a core.
func (c *cluster) hasOtherWork() bool { return c.number%len(shapes) == 1 }

func (c *cluster) throw(ctx context.Context) error {
	if err := c.trial.Start(ctx); err != nil {
		return err
	}
	if c.hasOtherWork() {
		if err := c.trial.StartOtherWork(ctx, c.options.seed+uint64(c.number)); err != nil {
			return err
		}
	}
	for _, b := range c.plan {
		outage.Sleep(ctx, b.calm)
		bounded, cancel := context.WithTimeout(ctx, patience)
		took, err := c.trial.Inject(bounded, b.fault, b.hold)
		cancel()
		if err != nil {
			return err
		}
		c.results.add(c.number, b.fault, took)
	}
	return nil
}

func (c *cluster) finish(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience+time.Duration(len(c.plan))*timePerFault)
	defer cancel()
	if err := c.trial.Finish(ctx); err != nil {
		return err
	}
	c.results.finished(len(c.trial.Boards))
	if !c.hasOtherWork() {
		return nil
	}
	done, err := c.trial.FinishOtherWork(ctx)
	c.results.finishedOthers(done)
	return err
}

// close keeps the input and the logs if the soak has failed.
func (c *cluster) close(failed bool, stderr io.Writer) error {
	t := &c.trial
	t.Close()
	var (
		logs []byte
		err  error
	)
	if t.Postgres != nil {
		logs = fmt.Appendf(logs, "== Postgres\n%s\n", t.Postgres.Log())
		err = t.Postgres.Close()
	}
	if t.Redis != nil {
		logs = fmt.Appendf(logs, "== Redis\n%s\n", t.Redis.Log())
		err = errors.Join(err, t.Redis.Close())
	}
	if !failed || t.Dir == "" {
		return errors.Join(err, os.RemoveAll(t.Dir))
	}
	for _, p := range t.Processes {
		logs = fmt.Appendf(logs, "== %v\n%s", p, &p.Stderr)
	}
	fmt.Fprintf(stderr, "The logs of cluster %d are in %s\n", c.number, t.Dir)
	return errors.Join(err, os.WriteFile(filepath.Join(t.Dir, "logs"), logs, 0o600))
}
