package dispatch

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/solve"
)

// A round is one pass over a batch. Tasks of any but a live batch's current round are stale.
type round struct {
	batch  batch.ID
	number int
}

func roundOf(b ledger.Batch) round { return round{b.ID, b.Round} }

// A digest is half a key, which halves the window's memory. Should two keys
// share one, a job waits for the wrong search, and then has its own.
type digest uint64

func digestOf(job wire.Job) digest { return digest(binary.LittleEndian.Uint64(job.Key[:])) }

// An entry is what the window keeps of a task.
type entry struct {
	id      wire.TaskID
	round   round
	state   ledger.State
	limits  solve.Limits
	first   int64 // its first job's position
	keys    []digest
	suspect bool  // a worker has taken its jobs before, and never reported
	outgrew int64 // see [ledger.Successor]
	added   time.Time
	taken   time.Time // when a worker was first seen to have it
	census  int       // the last that listed it
}

// A load counts tasks and their jobs. Jobs that only wait are counted apart.
type load struct{ tasks, jobs, waiting int }

func (l load) plus(e *entry, sign int) load {
	if e.state == ledger.Waiting {
		l.waiting += sign * len(e.keys)
	} else {
		l.tasks += sign
		l.jobs += sign * len(e.keys)
	}
	return l
}

// A window mirrors the table of tasks, and so knows which searches are under
// way. It is only a cache: any process can build it from Postgres.
type window struct {
	tasks       map[wire.TaskID]*entry
	searches    map[solve.Limits]map[digest]wire.TaskID
	loads       map[round]load
	total       load
	census      int
	lastFailure time.Time
}

func newWindow() window {
	return window{tasks: map[wire.TaskID]*entry{}, searches: map[solve.Limits]map[digest]wire.TaskID{}, loads: map[round]load{}}
}

func (w *window) add(r round, t ledger.Successor) {
	e := &entry{
		id: t.ID, round: r, state: t.State, outgrew: t.Outgrew, limits: t.Limits, first: t.Jobs[0].Position,
		keys: make([]digest, len(t.Jobs)), suspect: t.Caution != wire.Trusted, added: time.Now(), census: w.census,
	}
	for i := range t.Jobs {
		e.keys[i] = digestOf(t.Jobs[i])
	}
	w.tasks[e.id] = e
	w.loads[r] = w.loads[r].plus(e, +1)
	w.total = w.total.plus(e, +1)
	if e.state == ledger.Waiting {
		return
	}
	searches := w.searches[e.limits]
	if searches == nil {
		searches = map[digest]wire.TaskID{}
		w.searches[e.limits] = searches
	}
	for _, key := range e.keys {
		searches[key] = e.id
	}
}

func (w *window) remove(id wire.TaskID) {
	e := w.tasks[id]
	if e == nil {
		return
	}
	delete(w.tasks, id)
	w.total = w.total.plus(e, -1)
	w.loads[e.round] = w.loads[e.round].plus(e, -1)
	if w.loads[e.round] == (load{}) {
		delete(w.loads, e.round)
	}
	if e.state == ledger.Waiting {
		return
	}
	searches := w.searches[e.limits]
	for _, key := range e.keys {
		if searches[key] == id {
			delete(searches, key)
		}
	}
	if len(searches) == 0 {
		delete(w.searches, e.limits)
	}
}

// pick lists the entries that match, in the order of their cases.
func (w *window) pick(match func(*entry) bool) []*entry {
	var picked []*entry
	for _, e := range w.tasks {
		if match(e) {
			picked = append(picked, e)
		}
	}
	slices.SortFunc(picked, byFirstCase)
	return picked
}

func byFirstCase(a, b *entry) int { return cmp.Compare(a.first, b.first) }

func idsOf(entries []*entry) []wire.TaskID {
	ids := make([]wire.TaskID, len(entries))
	for i, e := range entries {
		ids[i] = e.id
	}
	return ids
}

// sync brings the window up to date. A search that it then lacks either never
// started or has its result in the memo, since workers save before they report.
func (d *Dispatcher) sync(ctx context.Context) error {
	// A task that goes between the census and its reading may have left
	// successors, which only another census shows.
	for range 3 {
		census, err := d.ledger.Census(ctx)
		if err != nil {
			return err
		}
		unread := d.reconcile(census)
		missed := len(unread)
		for some := range slices.Chunk(unread, tasksPerTrip) {
			rows, err := d.read(ctx, some)
			if err != nil {
				return err
			}
			for _, row := range rows {
				d.add(round{row.Batch, row.Round}, ledger.Successor{Task: row.task, State: row.State, Outgrew: row.Outgrew})
			}
			missed -= len(rows)
		}
		if missed == 0 {
			break
		}
	}
	return nil
}

// reconcile drops the tasks that a census lacks, and returns those that are new.
func (d *Dispatcher) reconcile(census ledger.Census) (unread []wire.TaskID) {
	d.census++
	d.lastFailure = census.LastFailure
	for state, ids := range census.IDs {
		for _, id := range ids {
			if e := d.tasks[id]; e != nil && e.state == state {
				e.census = d.census
			} else {
				unread = append(unread, id)
			}
		}
	}
	for id, e := range d.tasks {
		if e.census != d.census {
			d.deadRows.Add(int64(1 + len(e.keys)/32))
			d.remove(id)
		}
	}
	return unread
}

// A row is a task as Postgres has it.
type row struct {
	ledger.Task
	task wire.Task
}

// read leaves out the tasks that are gone, and repairs those that are damaged.
func (d *Dispatcher) read(ctx context.Context, ids []wire.TaskID) ([]row, error) {
	stored, err := d.ledger.Tasks(ctx, ids)
	if err != nil {
		return nil, err
	}
	rows := make([]row, 0, len(stored))
	for _, s := range stored {
		task, err := wire.DecodeTask(s.Payload)
		if errors.Is(err, wire.ErrTooNew) {
			return nil, err
		}
		if err == nil && task.ID == s.ID {
			rows = append(rows, row{s, task})
			continue
		}
		d.log.Warn("a task in Postgres is damaged, so its batch's unfinished cases are dispatched again",
			"task", s.ID.String(), "batch", s.Batch.String())
		if err := d.ledger.Rewind(ctx, s.Batch, s.Round); err != nil {
			return nil, err
		}
		if _, err := d.ledger.Replace(ctx, []ledger.Outcome{{Task: s.ID}}, nil); err != nil {
			return nil, err
		}
	}
	return rows, nil
}
