package worker

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/wire"
)

// A split search goes on in rounds. Each has parts that look for the solutions of up
// to some number of moves, and a join that answers or starts the next, a move deeper.

const (
	// A part should take partTime. That dwarfs what a task costs, and holds no slot for long.
	partTime = 300 * time.Millisecond
	// Parts are uneven, so each slot gets several.
	partsPerSlot = 5
	mostParts    = 2048
	// roundGrowth is about how much longer a search takes with each further move.
	roundGrowth = 2
)

// A splitPlan is one round. It is the input of the parts and of the join.
type splitPlan struct {
	Board           []byte
	RuledOut, Reach int
	Deadline        time.Time // by the clock of Postgres; zero for none
	Slots           int
	Expected        time.Duration // for all the parts
	Parts           cluster.Numbers
}

// A partReport is the data that a part keeps.
type partReport struct {
	Result      []byte // in binary form
	Divided     uint64
	Indivisible bool
	Took        time.Duration
}

// splitSearch returns nil unless the search is diving, and other workers have slots with nothing to do.
func (w *worker) splitSearch(ctx context.Context, task wire.Task, job wire.Job) *fork {
	var board engine.Board
	if board.UnmarshalBinary(job.Input) != nil {
		return nil
	}
	progress, _ := w.pool.Progress(board)
	// The parts start the dive again, so one that is nearly over is left to end.
	if progress.Depth <= progress.RuledOut || progress.DiveLeft*float64(w.allSlots.Load()) <= float64(w.settings.Jobs) {
		return nil
	}
	var (
		now  time.Time
		idle bool
	)
	plan := splitPlan{RuledOut: progress.RuledOut, Reach: progress.Depth, Expected: progress.Time}
	err := w.DB.Scan(ctx, `
		SELECT now(), coalesce(sum(slots), 0),
			coalesce(sum(slots) FILTER (WHERE id <> $1), 0) > (SELECT count(*) FROM tasks WHERE runner <> $1 OR state IN ('offered', 'returned'))
		FROM workers WHERE seen_at > now() - $2::interval AND coalesce(trouble, '') = ''`,
		[]any{int64(w.id), cluster.Lease}, &now, &plan.Slots, &idle)
	if err != nil || !idle { // the heartbeat reports an outage
		return nil
	}
	if task.Limits.Timeout > 0 {
		plan.Deadline = now.Add(task.Limits.Timeout - progress.Time)
	}
	return plan.fork(job)
}

// fork starts the round for a job that has the board as its input.
func (p splitPlan) fork(job wire.Job) *fork {
	count := min(max(int64(p.Expected/partTime), int64(partsPerSlot*p.Slots), 1), mostParts)
	p.Board = job.Input
	p.Parts.From = rand.Int64N(1 << 62)
	p.Parts.To = p.Parts.From + count
	job.Input, _ = json.Marshal(p) // it holds only numbers and bytes
	f := &fork{partKind: searchPart, pack: 1, joinKind: searchJoin, join: job, after: p.Parts}
	for number := p.Parts.From; number < p.Parts.To; number++ {
		f.parts = append(f.parts, wire.Job{Position: number, Input: job.Input})
	}
	return f
}

func (w *worker) searchPart(ctx context.Context, task wire.Task, job wire.Job) (done result, err error) {
	var (
		plan  splitPlan
		board engine.Board
		found partReport
	)
	if err := errors.Join(json.Unmarshal(job.Input, &plan), board.UnmarshalBinary(plan.Board)); err != nil {
		return result{}, err
	}
	part := engine.Part{Index: int(job.Position - plan.Parts.From), Count: int(plan.Parts.To - plan.Parts.From), RuledOut: plan.RuledOut}
	err = w.beforeDeadline(ctx, task, plan, func(ctx context.Context, solver *engine.Solver) error {
		start := time.Now()
		share, err := solver.SearchPart(ctx, board, plan.Reach, part)
		found = partReport{Divided: share.Divided, Indivisible: errors.Is(err, engine.ErrIndivisible), Took: time.Since(start)}
		done.states += solver.States()
		if err == nil {
			found.Result, err = share.AppendBinary(nil)
		}
		if found.Indivisible {
			return nil
		}
		return err
	})
	if err == nil {
		done.data, err = json.Marshal(found)
	}
	return done, err
}

// beforeDeadline runs a search within what is left of the board's time limit.
func (w *worker) beforeDeadline(ctx context.Context, task wire.Task, plan splitPlan, search solve.Task) error {
	if plan.Deadline.IsZero() {
		return w.pool.Borrow(ctx, 0, search)
	}
	var left time.Duration
	err := w.Retry(ctx, "read the time", func() error {
		return w.DB.Scan(ctx, `SELECT $1::timestamptz - now()`, []any{plan.Deadline}, &left)
	})
	if err == nil {
		err = w.pool.Borrow(ctx, max(left, time.Nanosecond), search) // 0 would be no limit
	}
	if solve.RanOutOfTime(err) {
		return solve.TimedOut(task.Limits.Timeout, plan.RuledOut)
	}
	return err
}

func (w *worker) joinSearch(ctx context.Context, task wire.Task, job wire.Job) (result, error) {
	var plan splitPlan
	if err := json.Unmarshal(job.Input, &plan); err != nil {
		return result{}, err
	}
	job.Input = plan.Board
	board, err := boardOf(job.Input, job.Key)
	if err != nil {
		return result{}, err
	}
	parts, err := w.readParts(ctx, task, plan.Parts)
	if err != nil {
		return result{}, err
	}
	found, took, err := join(parts, plan.Parts)
	if errors.Is(err, engine.ErrIndivisible) {
		err = w.beforeDeadline(ctx, task, plan, func(ctx context.Context, solver *engine.Solver) (err error) {
			found, err = solver.Search(ctx, board, task.Limits.MaxMoves)
			return err
		})
	}
	if err != nil {
		return result{}, err
	}
	if found.Within(task.Limits.MaxMoves) != engine.Unknown {
		return settle(task, job, board, found)
	}
	plan.RuledOut = plan.Reach
	plan.Reach++
	plan.Expected = roundGrowth * took
	return result{fork: plan.fork(job)}, nil
}

// join fails if any part gave up, since that one may hold the shortest solution.
// It fails with [engine.ErrIndivisible] if the board must be searched whole.
func join(parts []cluster.Part, numbers cluster.Numbers) (whole engine.Result, took time.Duration, err error) {
	divisible := int64(len(parts)) == numbers.To-numbers.From // unless the batch is being deleted
	shares := make([]engine.PartResult, len(parts))
	for i, part := range parts {
		if part.Failure != "" {
			return whole, 0, errors.New(part.Failure)
		}
		var found partReport
		if err := json.Unmarshal(part.Data, &found); err != nil {
			return whole, 0, err
		}
		took += found.Took
		shares[i].Divided = found.Divided
		divisible = divisible && !found.Indivisible && shares[i].UnmarshalBinary(found.Result) == nil
	}
	if !divisible {
		return whole, 0, engine.ErrIndivisible
	}
	whole, err = engine.Join(shares)
	return whole, took, err
}
