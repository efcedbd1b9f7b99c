package cluster

import (
	"context"
	"encoding/binary"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/wire"
)

// A State says where a task is. The migration that adds claims explains them.
type State string

// The states in which a task may be made.
const (
	Offered  State = "offered"
	Claimed  State = "claimed"
	Waiting  State = "waiting"
	Joining  State = "joining"
	Outgrown State = "outgrown"
	Returned State = "returned"
)

// An Outcome accounts for every job of a task.
type Outcome struct {
	Task       wire.TaskID // 0 for the span of a [Change]
	Answers    []wire.Answer
	Failures   []Failure
	Parts      []Part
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

// A Part is what became of a job of a task with [wire.Task.Parts].
type Part struct {
	Number  int64
	Data    []byte
	Failure string // why it was given up, if it was; a retry runs it again
}

// Numbers are those of some parts, from From up to To.
type Numbers struct{ From, To int64 }

// A Successor is a new task that takes on some of an old one's jobs.
type Successor struct {
	wire.Task
	State     State
	Awaits    wire.TaskID // in the state Waiting
	After     Numbers     // in the state Joining
	Blameless bool        // the deaths of the old task's workers do not count against it
}

// A Span is the cases of a batch's round that are next to be dispatched.
type Span struct {
	Batch    batch.ID
	Round    int
	From, To int64
}

// A Change puts outcomes in the place of their tasks. No outcome's task may be another's successor.
type Change struct {
	Outcomes []Outcome

	// A worker changes the tasks that it holds.
	Worker WorkerID
	Memory int64 // which the outgrown successors need more than

	// A dispatcher changes tasks that nobody holds, or a span.
	Span   Span
	Urgent bool // the offered successors go in the urgent queue
}

// DigestSize is the number of bytes that a task's row has for each job's [Digest].
const DigestSize = 8

// Digest is equal for jobs that need the same search. Should two others share
// one, a job waits for the wrong search, and then has its own.
func Digest(key engine.Key, limits solve.Limits) uint64 {
	const spread = 0x9e3779b97f4a7c15
	return binary.LittleEndian.Uint64(key[:]) ^ (uint64(limits.MaxMoves)*spread+uint64(limits.Timeout))*spread
}

// Apply makes a change, and is safe to repeat. It returns the tasks that were
// still there to replace, and the stamp of their successors.
func (c *Conn) Apply(ctx context.Context, change Change) (replaced []wire.TaskID, stamp time.Time, err error) {
	var (
		t taskColumns
		a answerColumns
		f failureColumns
		p partColumns
		s successorColumns
	)
	for _, o := range change.Outcomes {
		t.add(o)
		a.add(o)
		f.add(o)
		p.add(o)
		s.add(o)
	}
	span := change.Span
	err = c.DB.Scan(ctx, `SELECT * FROM replace_tasks(nullif($1::bigint, 0), $2, $3, $4, $5, $6, $7, $8, $9, $10,
		$11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24, $25, $26, $27, $28, $29, $30, $31, $32)`,
		[]any{
			int64(change.Worker), change.Memory, change.Urgent,
			int64(span.Batch), span.Round, span.From, span.To,
			t.ids, t.searches, t.times,
			a.tasks, a.blocks, a.data, a.counts, a.hits,
			f.tasks, f.positions, f.keys, f.reasons,
			p.tasks, p.numbers, p.data, p.failures,
			s.parents, s.ids, s.states, s.awaits, s.from, s.to, s.blameless, s.digests, s.payloads,
		}, &replaced, &stamp)
	return replaced, stamp, Failed("record what became of tasks", err)
}

type taskColumns struct{ ids, searches, times []int64 }

func (c *taskColumns) add(o Outcome) {
	c.ids = append(c.ids, int64(o.Task))
	c.searches = append(c.searches, o.Effort.Searches)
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

type partColumns struct {
	tasks, numbers []int64
	data           [][]byte
	failures       []string
}

func (c *partColumns) add(o Outcome) {
	for _, p := range o.Parts {
		c.tasks = append(c.tasks, int64(o.Task))
		c.numbers = append(c.numbers, p.Number)
		c.data = append(c.data, p.Data)
		c.failures = append(c.failures, p.Failure)
	}
}

type successorColumns struct {
	parents, ids, awaits []int64
	from, to             []int64
	blameless            []bool
	states               []string
	digests, payloads    [][]byte
}

func (c *successorColumns) add(o Outcome) {
	for _, s := range o.Successors {
		digests := make([]byte, 0, DigestSize*len(s.Jobs))
		for _, job := range s.Jobs {
			digests = binary.LittleEndian.AppendUint64(digests, Digest(job.Key, s.Limits))
		}
		c.parents = append(c.parents, int64(o.Task))
		c.ids = append(c.ids, int64(s.ID))
		c.states = append(c.states, string(s.State))
		c.awaits = append(c.awaits, int64(s.Awaits))
		parts := s.After
		if s.Parts {
			parts = Numbers{From: s.Jobs[0].Position, To: s.Jobs[len(s.Jobs)-1].Position + 1}
		}
		c.from = append(c.from, parts.From)
		c.to = append(c.to, parts.To)
		c.blameless = append(c.blameless, s.Blameless)
		c.digests = append(c.digests, digests)
		c.payloads = append(c.payloads, s.Encode())
	}
}
