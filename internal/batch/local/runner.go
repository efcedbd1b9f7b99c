package local

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/commit"
	"github.com/fangems/fangems/internal/rate"
	"github.com/fangems/fangems/internal/solve"
)

// The answers are saved once no further one is ready, or at these bounds.
var saving = commit.Config[corpus.Answer]{Size: 4096, Wait: 250 * time.Millisecond}

// errOvertaken ends a runner whose batch was cancelled, retried or finished by another server.
var errOvertaken = errors.New("the batch has moved on")

// A runner searches the pending cases of one round of a batch. It keeps nothing
// that a restart needs: what it has not saved is still pending.
type runner struct {
	file  *file
	batch batch.Record
	stop  context.CancelFunc
	saved rate.Meter
}

// run saves answers in any order, so that none waits behind a hard board. The
// searches go on during a commit, and what they find meanwhile makes the next.
func (r *runner) run(ctx context.Context) error {
	searching, stop := context.WithCancel(ctx)
	defer stop()
	saves := commit.Start(saving, func(found []corpus.Answer) error {
		err := r.save(context.WithoutCancel(ctx), found) // what was found before a shutdown is still saved
		if err != nil {
			stop()
		}
		return err
	})
	err := r.file.solver.Run(searching, &pendingCases{ctx: searching, file: r.file, id: r.batch.ID}, r.batch.Limits, solve.Output{
		Write: func(a corpus.Answer) error { return saves.Add(searching, a) },
		Flush: func() error {
			saves.Flush()
			return nil
		},
		AnyOrder: true,
	})
	return cmp.Or(saves.Close(), err)
}

func (r *runner) save(ctx context.Context, found []corpus.Answer) error {
	id := r.batch.ID
	r.saved.Add(time.Now(), int64(len(found)))
	return r.file.write(ctx, id, func(tx *sql.Tx) error {
		current, err := r.file.record(ctx, tx, id)
		if err != nil {
			return err
		}
		if current.Round != r.batch.Round || current.Ended != nil {
			return errOvertaken
		}
		for len(found) > 0 {
			page, err := readPage(ctx, tx, id, int64(found[0].Number), false)
			if err != nil {
				return err
			}
			if err := addAnswers(ctx, tx, id, page, found); err != nil {
				return err
			}
			found = slices.DeleteFunc(found, func(a corpus.Answer) bool { return page.Holds(int64(a.Number)) })
		}
		return nil
	})
}

// pendingCases is the [corpus.Cases] of a batch's unanswered boards, each numbered by its position.
type pendingCases struct {
	ctx   context.Context // corpus.Cases has no way to pass it
	file  *file
	id    batch.ID
	next  int64 // the position after the last page read
	ready []corpus.Case
}

func (p *pendingCases) Files() []corpus.File { return nil }

func (p *pendingCases) Next() (corpus.Case, error) {
	for len(p.ready) == 0 {
		if err := p.readPage(); err != nil {
			return corpus.Case{}, err
		}
	}
	c := p.ready[0]
	p.ready = p.ready[1:]
	return c, nil
}

// readPage reads the next page that has a pending case.
func (p *pendingCases) readPage() error {
	err := p.file.queryRow(p.ctx, "SELECT first FROM sheets WHERE batch = ? AND first >= ? AND pending > 0 ORDER BY first LIMIT 1",
		[]any{p.id.String(), p.next}, &p.next)
	if errors.Is(err, batch.ErrNotFound) {
		return io.EOF
	}
	if err != nil {
		return err
	}
	page, err := p.file.Page(p.ctx, p.id, p.next, true)
	if err != nil {
		return err
	}
	cases, err := page.Decode()
	for i, c := range cases {
		if c.Status == corpus.Pending {
			p.ready = append(p.ready, corpus.Case{Number: int(page.First) + i, Board: c.Board})
		}
	}
	p.next = page.End()
	return err
}
