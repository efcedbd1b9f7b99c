package worker

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/levels/generate"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/wire"
)

// A set is made by one job, which forks again and again. Its parts examine blocks
// of candidates, and it takes their results in order, as one process would.

const (
	// One run of the job reports about so many boards, and reads so many blocks at a time.
	boardsPerRun  = 1 << 16
	blocksPerRead = 256
	// It keeps so many tasks of parts ahead of it, and more for each slot.
	tasksAhead, tasksAheadPerSlot = 256, 16
	// It runs again after the blocks that should take the cluster this long.
	selectInterval = 500 * time.Millisecond
)

// A setProgress is what Postgres knows of a set.
type setProgress struct {
	made      int64
	round     int
	pack      int
	blockTime time.Duration // 0 before the first
	slots     int
}

// selectBoards has as its input the number of the first block that no task has had in this round.
func (w *worker) selectBoards(ctx context.Context, task wire.Task, job wire.Job) (done result, err error) {
	b, err := w.loaded.get(ctx, w, task)
	if err != nil {
		return result{}, err
	}
	progress, err := w.readProgress(ctx, task)
	if err != nil {
		return result{}, err
	}
	b.selecting.Lock()
	defer b.selecting.Unlock()
	s := b.selection
	if s == nil || b.round != progress.round || s.Kept() > progress.made {
		s = generate.NewSelection(b.Set)
	}
	b.selection = nil // unless all goes well

	done.answers, err = w.takeBlocks(ctx, task, s, progress.made)
	if err != nil || s.Complete() {
		return done, err
	}
	b.selection, b.round = s, progress.round
	done.fork, err = w.forkBlocks(ctx, task, job, s, progress)
	return done, err
}

func (w *worker) readProgress(ctx context.Context, task wire.Task) (p setProgress, err error) {
	err = w.Retry(ctx, "read a set's progress", func() error {
		err := w.DB.Scan(ctx, `
			SELECT finished, round, pack, search_ns / greatest(searches, 1), (SELECT coalesce(sum(slots), 1) FROM workers)
			FROM batches WHERE id = $1`, []any{task.Batch}, &p.made, &p.round, &p.pack, (*int64)(&p.blockTime), &p.slots)
		return cluster.Failed("read the batch", err)
	})
	return p, err
}

// takeBlocks gives a selection the blocks that are stored, up to the first gap.
// It returns the boards that the batch does not have yet, even with an error.
func (w *worker) takeBlocks(ctx context.Context, task wire.Task, s *generate.Selection, made int64) (boards []wire.Answer, err error) {
	keep := func(board wire.Answer) error {
		if board.Position >= made {
			boards = append(boards, board)
		}
		return nil
	}
	for len(boards) < boardsPerRun {
		next, _ := s.Wanted()
		parts, err := w.readParts(ctx, task, cluster.Numbers{From: next, To: next + blocksPerRead})
		if err != nil {
			return boards, err
		}
		for i, part := range parts {
			if part.Number != next+int64(i) || s.Complete() {
				return boards, nil
			}
			if part.Data == nil {
				return boards, errors.New(part.Failure)
			}
			block, err := wire.DecodeCandidates(part.Data)
			if err == nil {
				err = s.Take(block, keep)
			}
			if err != nil {
				return boards, err
			}
		}
		if len(parts) < blocksPerRead {
			break
		}
	}
	return boards, nil
}

// forkBlocks asks for the blocks that the selection may need soon, and waits for the first of those.
func (w *worker) forkBlocks(ctx context.Context, task wire.Task, job wire.Job, s *generate.Selection, p setProgress) (*fork, error) {
	var asked int64
	if len(job.Input) > 0 {
		if err := json.Unmarshal(job.Input, &asked); err != nil {
			return nil, err
		}
	}
	next, end := s.Wanted()
	end = min(end, next+int64((tasksAhead+tasksAheadPerSlot*p.slots)*p.pack))
	wanted := cluster.Numbers{From: max(asked, next), To: max(asked, end)}
	stored, err := w.storedParts(ctx, task, wanted) // by an earlier round
	if err != nil {
		return nil, err
	}

	f := &fork{partKind: candidates, pack: p.pack, joinKind: wire.Generate, join: job}
	f.join.Input, _ = json.Marshal(wanted.To) // numbers always encode
	full, _ := json.Marshal(s.Full())
	for number := wanted.From; number < wanted.To; number++ {
		if _, found := slices.BinarySearch(stored, number); !found {
			f.parts = append(f.parts, wire.Job{Position: number, Input: full})
		}
	}
	// One slow block holds back all that are awaited with it, so those are few beside the blocks already taken.
	awaited := min(next/4, (wanted.To-next)/2)
	if p.blockTime > 0 {
		awaited = min(awaited, int64(selectInterval/p.blockTime)*int64(p.slots))
	}
	f.after = cluster.Numbers{From: next, To: next + max(awaited, 1)}
	return f, nil
}

// examineBlock has as its input the lengths that have their share of the set.
func (w *worker) examineBlock(ctx context.Context, task wire.Task, job wire.Job) (result, error) {
	b, err := w.loaded.get(ctx, w, task)
	if err != nil {
		return result{}, err
	}
	var full []int
	if err := json.Unmarshal(job.Input, &full); err != nil {
		return result{}, err
	}
	block, err := b.Set.Examine(ctx, w.pool, job.Position, full)
	if err != nil {
		return result{}, err
	}
	// The selection may never come to a candidate that failed. But a retry must examine it again.
	done := result{data: wire.EncodeCandidates(block)}
	if i := slices.IndexFunc(block, func(c wire.Candidate) bool { return c.Failed }); i >= 0 {
		return done, &solve.GaveUpError{Reason: block[i].Answer.Detail.Error}
	}
	return done, nil
}
