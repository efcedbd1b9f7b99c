package worker

import (
	"errors"
	"fmt"
	"sync"

	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/wire"
)

// An offer is word of a task that may be free.
type offer struct {
	id      wire.TaskID
	payload []byte // nil if the word came from Postgres
	urgent  bool
}

// take runs an offered task, if Postgres lets this worker have it.
func (w *worker) take(o offer) {
	if !w.claims.enter(o.id) {
		return
	}
	defer w.claims.exit()
	if err := w.claimAndRun(o); err != nil {
		// If the claim was made, the reaper frees it at no cost to its jobs.
		w.claims.forget(o.id)
		if !cluster.MayPass(err) && !errors.Is(err, wire.ErrDamaged) {
			w.fail(err)
		}
	}
}

var errRefused = errors.New("the task is gone, or another worker has it")

// claimAndRun returns nil once the task is the committer's. A worker that is
// stopping still claims it, since handing it back is quicker than losing its message.
func (w *worker) claimAndRun(o offer) error {
	task, err := w.decode(o.id, o.payload)
	if errors.Is(err, wire.ErrTooNew) {
		return err
	}
	useStored := err != nil

	// A death is not blamed on two tasks that run alone, so the worker holds one at a time.
	endTurn := func() {}
	if useStored || task.Alone {
		if err := w.aloneTurn.Acquire(w.searching, 1); err != nil {
			return err
		}
		endTurn = sync.OnceFunc(func() { w.aloneTurn.Release(1) })
	}
	defer endTurn()

	// asynq frees its own slot when a lease runs out, as after a freeze, so the worker keeps count.
	if err := w.slots.Acquire(w.searching, 1); err != nil {
		return err
	}
	freeSlot := sync.OnceFunc(func() { w.slots.Release(1) })
	defer freeSlot()

	stored, err := w.claim(o.id, useStored)
	if err == nil && useStored {
		task, err = w.decode(o.id, stored)
	}
	if err != nil {
		return err
	}
	if task.Alone {
		freeSlot()
		return w.runAlone(task)
	}
	endTurn()
	w.commits.add(w.run(task), o.urgent)
	return nil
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

// claim returns the task's payload as Postgres has it, if that is asked for.
func (w *worker) claim(id wire.TaskID, withPayload bool) (stored []byte, err error) {
	var claimed bool
	err = w.Retry(w.taking, "claim", func() error {
		err := w.DB.Untuned().Scan(w.searching, `SELECT * FROM claim_task($1, $2, $3, $4)`,
			[]any{int64(id), int64(w.id), w.settings.Memory, withPayload}, &claimed, &stored)
		return cluster.Failed("claim a task", err)
	})
	if err == nil && !claimed {
		err = errRefused
	}
	return stored, err
}
