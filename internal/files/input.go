package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/progress"
)

// estimateEvery is how many cases pass between estimates of their number.
const estimateEvery = 1024

// An Input is the cases of all the FILE arguments, one file after another.
type Input struct {
	Messages *MessageLog
	Options  corpus.ReadOptions // for every file; change them only before Next

	ctx     context.Context //nolint:containedctx // corpus.Cases has no way to pass it
	cancel  context.CancelFunc
	sources []Source

	mu     sync.Mutex     // lets Close run beside Next
	files  []corpus.File  // those that are finished
	open   *Reader        // sources[len(files)], once it is open
	reader *corpus.Reader // the cases in open
	err    error

	cases, bytesDone int64 // of the files that are finished
	bytesAhead       int64 // of the files that are not open yet
	estimate         atomic.Int64
}

// OpenInput checks that every file can be read, and reads none yet. When ctx
// ends, so does a call of Next that waits for a pipe or a terminal. Close the
// input before printing a summary.
func (c Console) OpenInput(ctx context.Context, args []string, strict bool) (*Input, error) {
	sources, err := c.findBoards(args)
	if err != nil {
		return nil, err
	}
	messages := &MessageLog{out: c.Stderr}
	in := &Input{Messages: messages, Options: corpus.ReadOptions{Strict: strict, Report: messages.Report}, sources: sources}
	for _, s := range sources {
		in.bytesAhead += s.size
	}
	in.ctx, in.cancel = context.WithCancel(ctx)
	return in, nil
}

// Intercept passes the reader's messages through edit before they are printed,
// with the place of their file in [Input.Names]. Call it before Next, which calls edit.
func (in *Input) Intercept(edit func(input int, m corpus.Message) corpus.Message) {
	in.Options.Report = func(m corpus.Message) { in.Messages.Report(edit(len(in.files), m)) }
}

// Names lists the files, as [Input.Files] will.
func (in *Input) Names() []string {
	names := make([]string, len(in.sources))
	for i, s := range in.sources {
		names[i] = s.Name
	}
	return names
}

// Typed reports whether a person types some of the boards at a terminal.
func (in *Input) Typed() bool {
	return slices.ContainsFunc(in.sources, func(s Source) bool { return s.Typed })
}

// Estimate guesses the number of cases in all, or is 0 while there is no
// telling. It is exact after the last case, and any goroutine may call it.
func (in *Input) Estimate() int64 { return in.estimate.Load() }

// Next implements [corpus.Cases].
func (in *Input) Next() (corpus.Case, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for in.err == nil {
		if in.reader == nil {
			in.err = in.openNext()
			continue
		}
		c, err := in.reader.Next()
		switch {
		case err == nil:
			c.Input = len(in.files)
			if c.Number%estimateEvery == 1 {
				in.updateEstimate(int64(c.Number))
				in.err = in.ctx.Err()
			}
			return c, nil
		case errors.Is(err, io.EOF):
			in.finishFile()
		default:
			in.err = err
		}
	}
	return corpus.Case{}, in.err
}

// All yields the cases that are left, and then the error if reading fails.
func (in *Input) All() iter.Seq2[corpus.Case, error] {
	return func(yield func(corpus.Case, error) bool) {
		for {
			c, err := in.Next()
			if errors.Is(err, io.EOF) || !yield(c, err) || err != nil {
				return
			}
		}
	}
}

// ReportOnly drops all messages but those about a range of cases. Call it before Next.
func (in *Input) ReportOnly(first, last int) {
	in.Options.Report = func(m corpus.Message) {
		if m.Case >= first && m.Case <= last {
			in.Messages.Report(m)
		}
	}
}

// Pick reads an input of one file up to a case, and reports only what is wrong
// with that one. It takes the place of Next.
func (in *Input) Pick(number int) (corpus.Case, error) {
	in.ReportOnly(number, number)
	for c, err := range in.All() {
		if err != nil || c.Number >= number {
			return c, err
		}
	}
	file := in.Files()[0]
	return corpus.Case{}, fmt.Errorf("there is no case %d: %s has %s", number, file.Name, progress.Count(int64(file.Cases), "case"))
}

func (in *Input) openNext() error {
	if len(in.files) == len(in.sources) {
		in.estimate.Store(in.cases)
		return io.EOF
	}
	s := in.sources[len(in.files)]
	if s.Typed {
		in.Messages.Note(TypingHint("boards") + ", or name a file")
	}
	open, err := s.Open(in.ctx)
	if err != nil {
		return err
	}
	in.bytesAhead -= s.size
	in.Options.Name = s.Name
	in.open = open
	in.reader = corpus.NewReader(open, in.Options)
	return nil
}

func (in *Input) finishFile() {
	file := in.reader.Files()[0]
	in.files = append(in.files, file)
	in.cases += int64(file.Cases)
	in.bytesDone += in.open.bytes
	in.open.Close()
	in.open = nil
	in.reader = nil
}

// updateEstimate trusts the open file's count. Where there is no count yet, it
// assumes that cases take as many bytes each as those so far.
func (in *Input) updateEstimate(read int64) {
	size := in.sources[len(in.files)].size
	current := int64(in.reader.Promised())
	if current < read {
		if size == 0 || read == 1 {
			in.estimate.Store(0)
			return
		}
		current = max(read, int64(float64(read)*float64(size)/float64(in.open.bytes)))
	}
	total := in.cases + current
	if known := in.bytesDone + size; known > 0 {
		total += int64(float64(total) * float64(in.bytesAhead) / float64(known))
	}
	in.estimate.Store(total)
}

// Files implements [corpus.Cases].
func (in *Input) Files() []corpus.File {
	in.mu.Lock()
	defer in.mu.Unlock()
	files := slices.Clone(in.files)
	if in.reader != nil {
		files = append(files, in.reader.Files()...)
	}
	for _, s := range in.sources[len(files):] {
		files = append(files, corpus.File{Name: s.Name})
	}
	return files
}

// Close ends any call of Next, and says how many messages were not shown.
// It is safe to repeat.
func (in *Input) Close() {
	in.cancel()
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.open != nil {
		in.open.Close()
		in.open = nil
	}
	if in.err == nil {
		in.err = fmt.Errorf("read boards: %w", os.ErrClosed)
	}
	in.Messages.finish()
}
