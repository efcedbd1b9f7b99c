package worker

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/internal/outage"
	"github.com/fangems/fangems/internal/wire"
	"github.com/fangems/fangems/scheduler"
)

const beatInterval = time.Second

// A reply is what a worker learns from a beat.
type reply struct {
	dispatcher cluster.WorkerID // 0 if there is none
	workers    int64
	slots      int64
	claimable  []wire.TaskID // have outgrown smaller workers
	lost       []wire.TaskID // those of its running tasks that were cancelled or given to another
}

// heartbeat keeps the worker's claims alive, stops the searches that it has
// lost, and dispatches while it has the lease. It calls joined after each beat.
func (w *worker) heartbeat(ctx context.Context, joined func()) {
	var helpers sync.WaitGroup
	defer helpers.Wait()
	role := dispatcherRole{worker: w, running: &helpers}
	defer role.set(false)
	for {
		var news reply
		err := w.Retry(ctx, "heartbeat", func() (err error) {
			news, err = w.beat(ctx)
			if err != nil && w.health.silence() > cluster.Lease {
				role.set(false)
			}
			return err
		})
		if err != nil {
			w.fail(unlessStopped(ctx, err))
			return
		}
		w.health.noteBeat(news.dispatcher)
		w.workers.Store(news.workers)
		w.allSlots.Store(news.slots)
		w.claims.stop(news.lost)
		role.set(news.dispatcher == w.id)
		joined()
		for _, id := range news.claimable {
			helpers.Go(func() { w.take(offer{id: id}) })
		}
		if !outage.Sleep(ctx, beatInterval) {
			return
		}
	}
}

func (w *worker) beat(ctx context.Context) (news reply, err error) {
	// A beat that takes a whole lease is of no use. Giving it up sooner than other
	// calls shortens the recovery from a link that went silent.
	ctx, cancel := context.WithTimeout(ctx, cluster.Lease)
	defer cancel()
	var (
		installation string
		schema       int64
	)
	held, running := w.claims.list()
	candidate := w.taking.Err() == nil && w.health.mayDispatch()
	err = w.DB.Untuned().Scan(ctx,
		`SELECT *, (`+pgdb.VersionQuery+`) FROM beat($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)`,
		[]any{
			int64(w.id), w.host, os.Getpid(), batch.ProgramVersion(), w.settings.Kernel, w.settings.Jobs, w.settings.Memory, w.Queue.Place,
			w.metrics.searching.Load(), w.metrics.searched.Load(), held, w.health.trouble(), running, candidate, cluster.Lease,
		},
		(*int64)(&news.dispatcher), &installation, &news.workers, &news.slots, &news.claimable, &news.lost, &schema)
	if err != nil {
		return reply{}, cluster.Failed("send a heartbeat", err)
	}
	if installation != w.Installation {
		return reply{}, fmt.Errorf("%w has been made anew or restored, with another queue: start this worker again", pgdb.ErrSchema)
	}
	return news, pgdb.CheckVersion(schema)
}

// leave frees the worker's lease, and any claim that it could not hand back, at no cost to its jobs.
func (w *worker) leave(ctx context.Context) {
	_, err := w.DB.Exec(ctx, `
		WITH lease AS (UPDATE installation SET dispatcher = NULL, lease_until = '-infinity' WHERE dispatcher = $1),
			claims AS (UPDATE tasks SET state = 'orphaned', runner = NULL WHERE runner = $1)
		DELETE FROM workers WHERE id = $1`, int64(w.id))
	if err != nil {
		w.Log.Warn("could not tell Postgres of leaving; any unfinished jobs will run elsewhere", "error", err)
	}
}

// A dispatcherRole runs a dispatcher while the worker has the lease.
type dispatcherRole struct {
	*worker
	running *sync.WaitGroup
	stop    context.CancelFunc // nil unless it is dispatching
}

// set does not wait for a dispatcher to stop: one that is stuck on Redis would
// hold up the heartbeat, and two at once do no harm.
func (r *dispatcherRole) set(on bool) {
	switch {
	case on && r.stop == nil:
		ctx, stop := context.WithCancel(r.taking)
		r.stop = stop
		r.running.Go(func() { r.fail(scheduler.Dispatch(ctx, r.Conn, &r.metrics.dispatched)) })
		r.metrics.dispatching.Store(1)
		r.Log.Info("dispatching")
	case !on && r.stop != nil:
		r.stop()
		r.stop = nil
		r.metrics.dispatching.Store(0)
		r.Log.Info("gave up the lease")
	}
}
