package local

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/solve"
)

const (
	saveEvery  = 50 * time.Millisecond
	maxUnsaved = 1 << 14
	paceWindow = 5 * time.Second
)

// errOvertaken ends a runner whose batch was cancelled, retried or deleted.
var errOvertaken = errors.New("the batch has moved on")

// A round is one try at a batch's pending cases.
type round struct {
	batch  string
	number int
	limits solve.Limits
}

// A runner takes one round through the pipeline. It keeps nothing that a
// restart needs: what it has not saved is still pending.
type runner struct {
	round
	backend *Backend
	stop    context.CancelFunc
	pace    pace
}

type finding struct {
	position int64
	result   result
}

func (r *runner) run(ctx context.Context) error {
	found := make(chan finding, maxUnsaved)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(found)
		cases := &pendingCases{ctx: ctx, db: r.backend.db.Reader, batch: r.batch}
		return r.backend.forBatches.Run(ctx, cases, r.limits, solve.Output{Write: func(a corpus.Answer) error {
			select {
			case found <- finding{int64(a.Number), resultOf(&a)}:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		}})
	})
	group.Go(func() error {
		// What was found before a shutdown is still saved.
		ctx := context.WithoutCancel(ctx)
		for first := range found {
			findings := []finding{first}
			for range len(found) {
				findings = append(findings, <-found)
			}
			if err := r.backend.write(ctx, func(tx *sql.Tx) error { return r.save(ctx, tx, findings) }); err != nil {
				return err
			}
			r.pace.add(len(findings))
			time.Sleep(saveEvery) // each commit waits for the disk, so findings gather between them
		}
		return nil
	})
	return group.Wait()
}

// save records findings, which come in order. It changes only pending cases,
// so two servers that share the file can at worst repeat each other's work.
func (r *runner) save(ctx context.Context, tx *sql.Tx, findings []finding) error {
	var current bool
	if err := tx.QueryRowContext(ctx, "SELECT count(*) FROM batches WHERE id = ? AND round = ? AND state = 'running'", r.batch, r.number).Scan(&current); err != nil {
		return err
	}
	if !current {
		return errOvertaken
	}
	for len(findings) > 0 {
		s, err := sheetHolding(ctx, tx, r.batch, findings[0].position)
		if err != nil {
			return err
		}
		before := s.count()
		for ; len(findings) > 0 && findings[0].position < s.end(); findings = findings[1:] {
			if slot := &s.results[findings[0].position-s.first]; slot.status == corpus.Pending {
				*slot = findings[0].result
			}
		}
		if err := s.write(ctx, tx, before); err != nil {
			return err
		}
	}
	return nil
}

// pendingCases is the [corpus.Cases] of a batch's unanswered boards, each numbered by its position.
type pendingCases struct {
	ctx   context.Context // corpus.Cases has no way to pass it
	db    querier
	batch string
	next  int64
	ready []corpus.Case
}

func (p *pendingCases) Files() []corpus.File { return nil }

func (p *pendingCases) Next() (corpus.Case, error) {
	for len(p.ready) == 0 {
		s, err := readSheet(p.ctx, p.db, p.batch, nextPending, p.next)
		if err != nil {
			return corpus.Case{}, err
		} else if s == nil {
			return corpus.Case{}, io.EOF
		}
		cases, err := s.cases(p.ctx, p.db)
		if err != nil {
			return corpus.Case{}, err
		}
		for i, r := range s.results {
			if r.status == corpus.Pending {
				p.ready = append(p.ready, corpus.Case{Number: int(s.first) + i, Board: cases[i].Board})
			}
		}
		p.next = s.end()
	}
	c := p.ready[0]
	p.ready = p.ready[1:]
	return c, nil
}

// A pace is the recent rate of something, from two rolling samples.
type pace struct {
	mu                sync.Mutex
	now, newer, older sample
}

type sample struct {
	at    time.Time
	count int
}

func (p *pace) add(n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.now = (sample{time.Now(), p.now.count + n}); p.now.at.Sub(p.newer.at) > paceWindow {
		p.older, p.newer = p.newer, p.now
	}
}

func (p *pace) perSecond() float64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return float64(p.now.count-p.older.count) / max(time.Since(p.older.at), time.Millisecond).Seconds()
}
