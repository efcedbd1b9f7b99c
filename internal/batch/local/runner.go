package local

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/solve"
)

const (
	// mostUnsaved answers are saved even while further ones are ready.
	mostUnsaved = 4096
	paceWindow  = 5 * time.Second
)

// errOvertaken ends a runner whose batch was cancelled, retried or finished by another server.
var errOvertaken = errors.New("the batch has moved on")

// A runner searches the pending cases of one round of a batch. It keeps nothing
// that a restart needs: what it has not saved is still pending.
type runner struct {
	file  *file
	batch batch.Record
	stop  context.CancelFunc
	pace  pace

	unsaved []corpus.Answer
}

// run saves answers in any order, so that none waits behind a hard board. The
// searches go on during a commit, and what they find meanwhile makes the next.
func (r *runner) run(ctx context.Context) error {
	// What was found before a shutdown is still saved.
	save := func() error { return r.save(context.WithoutCancel(ctx)) }
	write := func(a corpus.Answer) error {
		r.unsaved = append(r.unsaved, a)
		if len(r.unsaved) < mostUnsaved {
			return nil
		}
		return save()
	}
	cases := &pendingCases{ctx: ctx, file: r.file, id: r.batch.ID}
	return r.file.solver.Run(ctx, cases, r.batch.Limits, solve.Output{Write: write, Flush: save, AnyOrder: true})
}

func (r *runner) save(ctx context.Context) error {
	found, id := r.unsaved, r.batch.ID
	if len(found) == 0 {
		return nil
	}
	r.unsaved = found[:0]
	r.pace.add(len(found))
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

// A pace counts a runner's answers, with two rolling samples of the count.
type pace struct {
	mu           sync.Mutex
	count        int64
	last         time.Time // when it last grew
	newer, older sample
}

type sample struct {
	at    time.Time
	count int64
}

func (p *pace) add(n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.count += int64(n)
	p.last = time.Now()
	if time.Since(p.newer.at) > paceWindow {
		p.older, p.newer = p.newer, sample{time.Now(), p.count}
	}
}

// describe gives a record its recent rate.
func (p *pace) describe(r *batch.Record) {
	p.mu.Lock()
	defer p.mu.Unlock()
	r.Recent = p.count - p.older.count
	r.Lately = time.Since(p.older.at)
	r.Stalled = time.Since(p.last)
}
