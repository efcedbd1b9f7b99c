package scheduler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/outage"
	"github.com/fangems/fangems/internal/cluster/wire"
	"github.com/fangems/fangems/internal/solve"
)

// MaxPack is the most jobs that a task can carry.
const MaxPack = 4096

const (
	maxNameBytes = 256
	// pageText bounds the IDs and messages in a page, which are as long as users like.
	pageText = 1 << 20
	// pagesAhead are prepared while one is written.
	pagesAhead = 2
	// An enqueuer waits so long for Postgres to come back.
	loadPatience = 30 * time.Second
)

// SubmitOptions describe a batch. The zero value has no limits and a task for each job.
type SubmitOptions struct {
	Name     string        // for people; cut to 256 bytes
	MaxMoves int           // 0 means no limit
	Timeout  time.Duration // for one board; 0 means none
	Pack     int           // jobs to a task, up to [MaxPack]; 0 means 1

	// Lifetime, if not 0, leaves the batch out of lists and has it deleted after so long.
	Lifetime time.Duration
	// Progress, if not nil, is called from one goroutine as cases are stored.
	Progress func(cases, memoHits int64)
}

// Submit streams cases into a new batch, and returns once the batch needs
// nothing more of this process. Workers start on it while it loads. After an
// error there is no batch. A call of cases.Next that blocks must end with ctx.
func (c *Cluster) Submit(ctx context.Context, cases corpus.Cases, options SubmitOptions) (Batch, error) {
	if options.MaxMoves < 0 || options.Timeout < 0 || options.Lifetime < 0 || options.Pack < 0 || options.Pack > MaxPack {
		return Batch{}, fmt.Errorf("submit: no option may be negative, and a pack holds at most %d jobs", MaxPack)
	}
	if err := c.Ping(ctx); err != nil {
		return Batch{}, err
	}
	name := strings.ReplaceAll(options.Name[:min(len(options.Name), maxNameBytes)], "\x00", "")
	e := &enqueuer{Cluster: c, progress: options.Progress, stored: make(chan struct{}, 1), batch: ledger.Batch{
		ID: ledger.NewBatchID(), Name: strings.ToValidUTF8(name, ""), Pack: max(options.Pack, 1),
		Limits: solve.Limits{MaxMoves: options.MaxMoves, Timeout: options.Timeout},
	}}
	// With no worker up, nobody else clears away what a dead enqueuer left.
	_, _ = c.ledger.DeleteAbandoned(ctx, 2*loadPatience)

	row, err := e.load(ctx, cases, options.Lifetime)
	if err != nil {
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
		defer cancel()
		_ = c.Delete(cleanup, e.batch.ID.String()) // failing that, it is swept as abandoned
		if errors.Is(err, ErrNotFound) {
			err = fmt.Errorf("the batch was cancelled, deleted or taken for abandoned, so %w", ErrLoading)
		}
		return Batch{}, err
	}
	b := summarise(row)
	b.Files = cases.Files()
	return b, nil
}

// An enqueuer overlaps the stages of loading: reading, looking up, writing,
// and pushing the first window.
type enqueuer struct {
	*Cluster
	batch    ledger.Batch
	progress func(cases, memoHits int64)

	stored chan struct{} // signals each page; closed after the last
	primed atomic.Bool
	total  int64
}

func (e *enqueuer) load(ctx context.Context, cases corpus.Cases, lifetime time.Duration) (sealed ledger.Batch, err error) {
	if err := e.persist(ctx, "create", func() error { return e.ledger.Create(ctx, e.batch, lifetime) }); err != nil {
		return sealed, err
	}
	var heart sync.WaitGroup
	defer heart.Wait()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	heart.Go(func() { cancel(e.keepAlive(ctx)) })

	group, stage := errgroup.WithContext(ctx)
	pages := make(chan chan ledger.NewPage, pagesAhead)
	group.Go(func() error { return e.read(stage, group, cases, pages) })
	group.Go(func() error { return e.write(stage, pages) })
	group.Go(func() error { return e.prime(stage) })
	if err = group.Wait(); err == nil {
		err = e.persist(ctx, "seal", func() (err error) {
			sealed, err = e.ledger.Seal(ctx, e.batch.ID, e.total, cases.Files())
			return err
		})
	}
	if err != nil {
		return sealed, cmp.Or(context.Cause(ctx), err)
	}
	return sealed, nil
}

// persist rides out a short outage. Nothing has been promised yet, so a long one is an error.
func (e *enqueuer) persist(ctx context.Context, activity string, try func() error) error {
	deadline := time.Now().Add(loadPatience)
	return e.ledger.Outages.Retry(ctx, activity, func(err error) bool { return ledger.MayPass(err) && time.Now().Before(deadline) }, try)
}

// keepAlive returns when ctx ends, or with ErrNotFound if the batch does.
func (e *enqueuer) keepAlive(ctx context.Context) error {
	for outage.Sleep(ctx, ledger.BeatInterval) {
		if err := e.ledger.Touch(ctx, e.batch.ID, !e.primed.Load()); errors.Is(err, ErrNotFound) {
			return err
		}
	}
	return nil
}

// read cuts the input into pages, and starts to prepare each. They are listed in order.
func (e *enqueuer) read(ctx context.Context, group *errgroup.Group, cases corpus.Cases, pages chan<- chan ledger.NewPage) error {
	for next := int64(0); ; {
		first := next
		some, err := readPage(cases, wire.BlockSize-int(first%wire.BlockSize))
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if next += int64(len(some)); len(some) > 0 {
			prepared := make(chan ledger.NewPage, 1)
			select {
			case pages <- prepared:
			case <-ctx.Done():
				return ctx.Err()
			}
			group.Go(func() error { return e.prepare(ctx, first, some, prepared) })
		}
		if err != nil {
			close(pages)
			return nil
		}
	}
}

func readPage(cases corpus.Cases, most int) ([]corpus.Answer, error) {
	page := make([]corpus.Answer, 0, min(most, 16))
	for text := 0; len(page) < most && text < pageText; {
		c, err := cases.Next()
		if err != nil {
			return page, err
		}
		if len(page) == cap(page) { // a whole page is large, and many batches are one board
			page = append(make([]corpus.Answer, 0, most), page...)
		}
		page, text = append(page, corpus.Answer{Case: c}), text+len(c.ID)+len(c.Invalid)
	}
	return page, nil
}

// prepare settles what needs no search, and makes jobs of the rest.
func (e *enqueuer) prepare(ctx context.Context, first int64, cases []corpus.Answer, prepared chan<- ledger.NewPage) error {
	var (
		answers = make([]wire.Answer, 0, len(cases))
		open    = make([]wire.Job, 0, len(cases))
		boards  = make([]byte, 0, 32*len(cases))
	)
	for i := range cases {
		a, form := corpus.Inspect(cases[i].Case)
		if cases[i] = a; a.Status != corpus.Pending {
			answers = append(answers, wire.Answer{Position: first + int64(i), Status: a.Status, Source: a.Source, Moves: a.Moves})
			continue
		}
		start := len(boards)
		boards, _ = form.Board.AppendBinary(boards) // never fails
		open = append(open, wire.Job{Position: first + int64(i), Orientation: form.Orientation, Key: form.Key, Board: boards[start:]})
	}

	misses := open[:0]
	err := e.persist(ctx, "look up", func() error {
		results, err := e.ledger.Lookup(ctx, open)
		for i := range results {
			if answer, ok := open[i].Answer(results[i], e.batch.Limits.MaxMoves, corpus.FromMemo); ok {
				answers = append(answers, answer)
			} else {
				misses = append(misses, open[i])
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	page := ledger.NewPage{First: first, Size: len(cases), Cases: wire.EncodeCases(cases), Answers: wire.EncodeAnswers(answers), Counts: ledger.Count(answers)}
	if len(misses) > 0 {
		page.Jobs = wire.EncodeJobs(misses)
	}
	prepared <- page
	return nil
}

func (e *enqueuer) write(ctx context.Context, pages <-chan chan ledger.NewPage) error {
	for hits := int64(0); ; {
		prepared, more, err := receive(ctx, pages)
		if err != nil {
			return err
		} else if !more {
			close(e.stored)
			return nil
		}
		page, _, err := receive(ctx, prepared)
		if err != nil {
			return err
		}
		if err := e.persist(ctx, "store", func() error { return e.ledger.AddPage(ctx, e.batch.ID, page) }); err != nil {
			return err
		}
		if e.total, hits = e.total+int64(page.Size), hits+int64(page.MemoHits); e.progress != nil {
			e.progress(e.total, hits)
		}
		if page.Jobs != nil && len(e.stored) == 0 {
			e.stored <- struct{}{}
		}
	}
}

// prime pushes the first window, and then leaves the batch to the dispatcher.
func (e *enqueuer) prime(ctx context.Context) error {
	primer := e.dispatcher().Prime(e.batch)
	for {
		_, more, err := receive(ctx, e.stored)
		if err != nil {
			return err
		}
		var complete bool
		err = e.persist(ctx, "prime", func() (err error) {
			complete, err = primer.Push(ctx, !more)
			return err
		})
		if err != nil || !more {
			return err
		}
		if complete {
			e.primed.Store(true)
			_ = e.ledger.Touch(ctx, e.batch.ID, false) // only to be prompt: keepAlive says the same
			return nil
		}
	}
}

func receive[T any](ctx context.Context, from <-chan T) (item T, ok bool, err error) {
	select {
	case item, ok = <-from:
		return item, ok, nil
	case <-ctx.Done():
		return item, false, ctx.Err()
	}
}
