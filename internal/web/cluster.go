package web

import (
	"context"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/scheduler"
)

const (
	// requestLifetime bounds what a request leaves if its server dies.
	requestLifetime = 24 * time.Hour
	// workerPatience lets a worker restart without failing the requests in progress.
	workerPatience = 3 * time.Second
)

// OnCluster returns the backend that hands all work to a cluster's workers.
func OnCluster(c *scheduler.Cluster) Backend { return clusterBackend{c} }

type clusterBackend struct{ *scheduler.Cluster }

func (clusterBackend) Mode() string { return "cluster" }

// Solve uses a batch that no list shows. Deleting it is what stops its searches.
func (c clusterBackend) Solve(ctx context.Context, cases corpus.Cases, limits solve.Limits, out solve.Output) error {
	batch, err := c.Submit(ctx, cases, scheduler.SubmitOptions{MaxMoves: limits.MaxMoves, Timeout: limits.Timeout, Lifetime: requestLifetime})
	if err != nil {
		return err
	}
	defer func() {
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		_ = c.Delete(cleanup, batch.ID) // failing that, its lifetime ends it
	}()

	attended := time.Now()
	needWorker := func(scheduler.Batch) error {
		if time.Since(attended) < workerPatience/3 {
			return nil
		}
		// The collector rides out an outage, so one says nothing about the workers.
		if workers, err := c.Workers(ctx); err != nil || len(workers) > 0 {
			attended = time.Now()
		} else if time.Since(attended) > workerPatience {
			return ErrNoWorkers
		}
		return nil
	}
	return collect(ctx, c, batch.ID, scheduler.CollectOptions{BeforeWait: needWorker}, out)
}
