package worker

import (
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/internal/wire"
)

// An offer is word of a task that may be free.
type offer struct {
	id      wire.TaskID
	payload []byte // nil if the word came from Postgres
	urgent  bool
}

// take runs an offered task, if Postgres lets this worker have it. A worker that is
// stopping still claims it, since handing it back is quicker than losing its message.
func (w *worker) take(o offer) {
	if !w.claims.enter(o.id) {
		return
	}
	task, err := w.decode(o.id, o.payload)
	if err == nil && !task.Alone {
		w.gather(task, o.urgent)
		return
	}
	defer w.claims.exit()
	if !errors.Is(err, wire.ErrTooNew) {
		err = w.takeStored(o.id)
	}
	if err != nil {
		w.drop(o.id, err)
	}
}

// drop lets go of a task that will not be reported. If its claim was made, the reaper frees it at no cost to its jobs.
func (w *worker) drop(id wire.TaskID, cause error) {
	w.claims.forget(id)
	if cause != nil && !cluster.MayPass(cause) && !errors.Is(cause, wire.ErrDamaged) {
		w.fail(cause)
	}
}

// takeStored runs a task as Postgres has it, which may turn out to be one that runs alone.
func (w *worker) takeStored(id wire.TaskID) error {
	// A death is not blamed on two tasks that run alone, so the worker holds one at a time.
	if err := w.aloneTurn.Acquire(w.searching, 1); err != nil {
		return err
	}
	if err := w.slots.Acquire(w.searching, 1); err != nil {
		w.aloneTurn.Release(1)
		return err
	}
	task, err := w.claimStored(id)
	if err == nil && !task.Alone {
		w.aloneTurn.Release(1)
		defer w.slots.Release(1)
		w.commits.add(w.run(task), true)
		return nil
	}
	defer w.aloneTurn.Release(1)
	w.slots.Release(1)
	if err != nil {
		return err
	}
	return w.runAlone(task)
}

// runAlone runs a task that may have killed workers. From its start until its
// commit the worker holds no other, so a death in between is its fault.
func (w *worker) runAlone(task wire.Task) error {
	all := int64(w.settings.Jobs)
	if err := w.slots.Acquire(w.taking, all); err != nil {
		return err
	}
	defer w.slots.Release(all)
	w.commits.addAndWait(report{})
	w.commits.addAndWait(w.run(task))
	return nil
}

// decode fails with [wire.ErrTooNew] for a task of a later format or of an unknown kind.
func (w *worker) decode(id wire.TaskID, payload []byte) (wire.Task, error) {
	task, err := wire.DecodeTask(id, payload)
	if err == nil && handlers[task.Kind] == nil {
		err = wire.ErrTooNew
	}
	if errors.Is(err, wire.ErrTooNew) {
		return wire.Task{}, fmt.Errorf("a task was %w", err)
	}
	if err != nil && payload != nil {
		w.metrics.failures.WithLabelValues(failedToDecode).Inc()
		w.Log.Warn("a task cannot be decoded, so its jobs are read from Postgres", "task", int64(id))
	}
	return task, err
}

var errRefused = errors.New("the task is gone, or another worker has it")

func (w *worker) claimStored(id wire.TaskID) (wire.Task, error) {
	claimed, err := w.claim([]int64{int64(id)}, true)
	switch {
	case err != nil:
		return wire.Task{}, err
	case len(claimed) == 0:
		return wire.Task{}, errRefused
	}
	return w.decode(id, claimed[0].payload)
}

// claim returns those of some tasks that are now this worker's, with their stored payloads if those are asked for.
func (w *worker) claim(ids []int64, withPayloads bool) (claimed []offer, err error) {
	scan := func(row pgx.CollectableRow) (o offer, err error) {
		err = row.Scan((*int64)(&o.id), &o.payload)
		return o, err
	}
	err = w.Retry(w.taking, "claim", func() (err error) {
		claimed, err = pgdb.Collect(w.searching, w.DB.Untuned(), scan, `SELECT * FROM claim_tasks($1, $2, $3, $4)`,
			ids, int64(w.id), w.settings.Memory, withPayloads)
		return cluster.Failed("claim tasks", err)
	})
	return claimed, err
}
