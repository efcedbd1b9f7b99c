package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/wire"
)

const (
	maxNameBytes = 256
	// pageText bounds the IDs and messages in a page, which are as long as users like.
	pageText = 1 << 20
	// pagesAhead are prepared while one is written.
	pagesAhead = 2

	touchInterval  = time.Second
	cleanupTimeout = 3 * time.Second
)

// SubmitOptions describe a batch. The zero value has no limits, packs its jobs
// as their searches allow, and remembers every board.
type SubmitOptions struct {
	Name     string        // for people; cut to 256 bytes
	MaxMoves int           // 0 means no limit
	Timeout  time.Duration // for one board; 0 means none
	Pack     int           // jobs to a task, up to [MaxPack]; 0 means as many as suits their search times

	// Remember says which boards go through the memo. With costly, Submit itself answers the others.
	Remember solve.Remember
	// Lifetime, if not 0, leaves the batch out of lists and has it deleted so long after it was loaded.
	Lifetime time.Duration
	// Progress, if not nil, is called from one goroutine as cases are stored.
	Progress func(cases, memoHits int64)
	// Warnings, if not nil, is called after the last case, and the batch keeps what it returns.
	Warnings func() []string
	// Settings are for this module's commands, which make batches of other kinds with them.
	Settings *Settings
}

// Submit streams cases into a new batch. After an error there is no batch.
func (s *Service) Submit(ctx context.Context, cases corpus.Cases, options SubmitOptions) (Batch, error) {
	if options.MaxMoves < 0 || options.Timeout < 0 || options.Lifetime < 0 || options.Pack < 0 || options.Pack > MaxPack {
		return Batch{}, fmt.Errorf("submit: no option may be negative, and a pack holds at most %d jobs", MaxPack)
	}
	r := Record{
		ID:       newID(),
		Name:     storableName(options.Name),
		Kind:     options.Settings.kind(),
		Limits:   solve.Limits{MaxMoves: options.MaxMoves, Timeout: options.Timeout},
		Pack:     max(options.Pack, 1),
		AutoPack: options.Pack == 0,
	}
	loader, err := s.store.Create(ctx, r, options)
	if err != nil {
		return Batch{}, err
	}
	e := &enqueuer{loader: loader, makeJobs: preparerFor(options, loader.Lookup), cases: cases, options: options}
	sealed, err := e.load(ctx)
	if err != nil {
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
		defer cancel()
		_ = s.store.Delete(cleanup, r.ID) // failing that, it is swept as abandoned
		if errors.Is(err, ErrNotFound) {
			err = fmt.Errorf("the batch was cancelled, deleted or taken for abandoned, so %w", ErrLoading)
		}
		return Batch{}, err
	}
	b := sealed.summary()
	b.Files, b.Warnings = e.input.Files, e.input.Warnings
	b.Settings = options.Settings
	return b, nil
}

// storableName cuts a name to what any store's text can hold.
func storableName(name string) string {
	name = name[:min(len(name), maxNameBytes)]
	return strings.ToValidUTF8(strings.ReplaceAll(name, "\x00", ""), "")
}

// An enqueuer overlaps the stages of loading: reading pages, preparing them, and writing them.
type enqueuer struct {
	loader   Loader
	makeJobs preparer
	cases    corpus.Cases
	options  SubmitOptions

	total, memoHits int64      // so far
	input           wire.Input // once it has all been read
}

// A pendingPage is being prepared. It may be read once ready is closed.
type pendingPage struct {
	NewPage
	err   error
	ready chan struct{}
}

func (e *enqueuer) load(ctx context.Context) (sealed Record, err error) {
	defer e.loader.Close()
	var toucher sync.WaitGroup
	defer toucher.Wait()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	toucher.Go(func() { cancel(e.keepAlive(ctx)) })

	stages, stageCtx := errgroup.WithContext(ctx)
	pages := make(chan *pendingPage, pagesAhead)
	stages.Go(func() error { return e.read(stageCtx, stages, pages) })
	stages.Go(func() error { return e.write(stageCtx, pages) })
	err = stages.Wait()
	if err == nil {
		e.input.Files = e.cases.Files()
		if e.options.Warnings != nil {
			e.input.Warnings = e.options.Warnings()
		}
		sealed, err = e.loader.Seal(ctx, e.total, e.input)
	}
	if err != nil {
		return Record{}, cmp.Or(context.Cause(ctx), err)
	}
	return sealed, nil
}

// keepAlive returns when ctx ends, or with ErrNotFound if the batch does. Any
// other failure also shows in the writes.
func (e *enqueuer) keepAlive(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(touchInterval):
		}
		if err := e.loader.Touch(ctx); errors.Is(err, ErrNotFound) {
			return err
		}
	}
}

// read cuts the input into pages, lists them in order, and starts to prepare each.
func (e *enqueuer) read(ctx context.Context, stages *errgroup.Group, pages chan<- *pendingPage) error {
	defer close(pages)
	for next := int64(0); ; {
		// A page lies within one block.
		cases, err := e.readPage(wire.BlockSize - int(next%wire.BlockSize))
		ended := errors.Is(err, io.EOF)
		if err != nil && !ended {
			return err
		}
		if len(cases) > 0 {
			page := &pendingPage{NewPage: NewPage{First: next, Size: len(cases)}, ready: make(chan struct{})}
			select {
			case pages <- page:
			case <-ctx.Done():
				return ctx.Err()
			}
			stages.Go(func() error {
				defer close(page.ready)
				page.err = e.prepare(ctx, &page.NewPage, cases)
				return page.err
			})
		}
		if ended {
			return nil
		}
		next += int64(len(cases))
	}
}

func (e *enqueuer) readPage(most int) ([]corpus.Answer, error) {
	// A whole page is large, and many batches are one board.
	page := make([]corpus.Answer, 0, min(most, 16))
	text := 0
	for len(page) < most && text < pageText {
		c, err := e.cases.Next()
		if err != nil {
			return page, err
		}
		if len(page) == cap(page) {
			page = append(make([]corpus.Answer, 0, most), page...)
		}
		page = append(page, corpus.Answer{Case: c})
		text += len(c.ID) + len(c.Invalid)
	}
	return page, nil
}

// prepare puts a page in its stored forms.
func (e *enqueuer) prepare(ctx context.Context, page *NewPage, cases []corpus.Answer) error {
	jobs, err := e.makeJobs(ctx, page.First, cases)
	if err != nil {
		return err
	}
	answers := make([]wire.Answer, 0, len(cases)-len(jobs))
	for i := range cases {
		if cases[i].Status != corpus.Pending {
			answers = append(answers, wire.AnswerAt(page.First+int64(i), &cases[i]))
		}
	}
	page.Cases = []byte{}
	if e.options.Settings.kind() != wire.Generate {
		page.Cases = wire.EncodeCases(cases)
	}
	page.Answers = wire.EncodeAnswers(answers)
	page.Counts = Count(answers)
	if len(jobs) > 0 {
		page.Jobs = wire.EncodeJobs(jobs)
	}
	return nil
}

func (e *enqueuer) write(ctx context.Context, pages <-chan *pendingPage) error {
	for page := range pages {
		<-page.ready
		if page.err != nil {
			return page.err
		}
		if err := e.loader.Add(ctx, page.NewPage); err != nil {
			return err
		}
		e.total += int64(page.Size)
		e.memoHits += int64(page.MemoHits)
		if e.options.Progress != nil {
			e.options.Progress(e.total, e.memoHits)
		}
	}
	return nil
}
