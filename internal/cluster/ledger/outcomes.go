package ledger

import (
	"context"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/batch/wire"
)

// An Outcome accounts for every job of a task.
type Outcome struct {
	Task       wire.TaskID
	Answers    []wire.Answer
	Failures   []Failure
	Successors []Successor
	Effort     batch.Effort // of its searches
}

// A Failure is a case that was given up.
type Failure struct {
	Position int64
	Key      engine.Key
	Reason   string
	Shared   bool // the job was another case's
}

// A Successor is a new task that takes on some of an old one's jobs.
type Successor struct {
	wire.Task
	State   State
	Runner  WorkerID // 0 unless a worker is searching its only job
	Outgrew int64    // in the state Outgrown, the memory that was too little
}

// Replace puts outcomes in the place of their tasks, and returns the tasks that
// were still there to replace. A task whose runner is among dead uses an attempt.
// It is safe to repeat. No outcome's task may be another's successor.
func (l *Ledger) Replace(ctx context.Context, outcomes []Outcome, dead []WorkerID) ([]wire.TaskID, error) {
	return l.replace(ctx, Batch{}, 0, outcomes, dead)
}

// Advance moves a batch's dispatched position on to end, with an outcome for the
// jobs in between. It reports false if the batch has changed since it was read.
func (l *Ledger) Advance(ctx context.Context, b Batch, end int64, outcome Outcome) (bool, error) {
	outcome.Task = 0
	replaced, err := l.replace(ctx, b, end, []Outcome{outcome}, nil)
	return len(replaced) > 0, err
}

func (l *Ledger) replace(ctx context.Context, b Batch, end int64, outcomes []Outcome, dead []WorkerID) ([]wire.TaskID, error) {
	var (
		replaced []int64
		t        taskColumns
		a        answerColumns
		f        failureColumns
		s        successorColumns
	)
	for _, o := range outcomes {
		t.add(o)
		a.add(o)
		f.add(o)
		s.add(o)
	}
	err := l.queryRow(ctx, "record what became of tasks",
		`SELECT replace_tasks($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24)`,
		[]any{
			int64(b.ID), b.Round, b.Dispatched, end,
			t.ids, t.searches, t.quick, t.times, numbers(dead),
			a.tasks, a.blocks, a.data, a.counts, a.hits,
			f.tasks, f.positions, f.keys, f.reasons,
			s.parents, s.ids, s.states, s.runners, s.outgrew, s.payloads,
		}, &replaced)
	return taskIDs(replaced), err
}

type taskColumns struct{ ids, searches, quick, times []int64 }

func (c *taskColumns) add(o Outcome) {
	c.ids = append(c.ids, int64(o.Task))
	c.searches = append(c.searches, o.Effort.Searches)
	c.quick = append(c.quick, o.Effort.Quick)
	c.times = append(c.times, int64(o.Effort.Time))
}

type answerColumns struct {
	tasks, blocks []int64
	data          [][]byte
	counts, hits  []int32
}

// add makes a row of each run of answers that lie in one block.
func (c *answerColumns) add(o Outcome) {
	for rest := o.Answers; len(rest) > 0; {
		block := rest[0].Position / wire.BlockSize
		n := 1
		for n < len(rest) && rest[n].Position/wire.BlockSize == block {
			n++
		}
		c.tasks = append(c.tasks, int64(o.Task))
		c.blocks = append(c.blocks, block)
		c.data = append(c.data, wire.EncodeAnswers(rest[:n]))
		c.counts = append(c.counts, int32(n))
		c.hits = append(c.hits, int32(batch.Count(rest[:n]).MemoHits))
		rest = rest[n:]
	}
}

type failureColumns struct {
	tasks, positions []int64
	keys             []pgtype.UUID
	reasons          []string
}

func (c *failureColumns) add(o Outcome) {
	for _, f := range o.Failures {
		c.tasks = append(c.tasks, int64(o.Task))
		c.positions = append(c.positions, f.Position)
		c.keys = append(c.keys, pgtype.UUID{Bytes: f.Key, Valid: !f.Shared})
		c.reasons = append(c.reasons, f.Reason)
	}
}

type successorColumns struct {
	parents, ids, runners, outgrew []int64
	states                         []string
	payloads                       [][]byte
}

func (c *successorColumns) add(o Outcome) {
	for _, s := range o.Successors {
		c.parents = append(c.parents, int64(o.Task))
		c.ids = append(c.ids, int64(s.ID))
		c.runners = append(c.runners, int64(s.Runner))
		c.outgrew = append(c.outgrew, s.Outgrew)
		c.states = append(c.states, string(s.State))
		c.payloads = append(c.payloads, s.Encode())
	}
}
