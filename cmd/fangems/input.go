package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/corpus"
)

// inputFlags go wherever boards go in.
type inputFlags struct{ strict bool }

func (f *inputFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.strict, "strict", false, "enforce the judge's promises: 50 boards a file, 12 × 20, some gem, none touching")
}

// An input is the cases of all the FILE arguments, one file after another.
type input struct {
	messages *messageLog
	report   func(corpus.Message) // into messages, unless it is replaced before the first Next

	ctx     context.Context //nolint:containedctx // corpus.Cases has no way to pass it
	cancel  context.CancelFunc
	stdin   io.Reader
	strict  bool
	sources []source

	mu     sync.Mutex // lets close run beside next
	files  []corpus.File
	reader *corpus.Reader // of sources[len(files)], once it is open
	stream *stream
	err    error

	cases, bytesDone int64 // of the files that are finished
	estimate         atomic.Int64
}

// open checks that every file can be read, and reads none yet. When ctx ends,
// so does a call of Next that waits for a pipe or a terminal. Close the input
// before printing a summary.
func (f *inputFlags) open(ctx context.Context, a *app, args []string) (*input, error) {
	sources, err := findSources(a, args)
	if err != nil {
		return nil, err
	}
	messages := newMessageLog(a.stderr)
	in := &input{messages: messages, report: messages.report, stdin: a.stdin, strict: f.strict, sources: sources}
	in.ctx, in.cancel = context.WithCancel(ctx)
	return in, nil
}

// names lists the files, as [input.Files] will.
func (in *input) names() []string {
	names := make([]string, len(in.sources))
	for i, s := range in.sources {
		names[i] = s.name
	}
	return names
}

// expected estimates the number of cases in all, or is 0 while there is no
// telling. It is exact after the last case, and any goroutine may call it.
func (in *input) expected() int64 { return in.estimate.Load() }

// Next implements [corpus.Cases].
func (in *input) Next() (corpus.Case, error) {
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
			if c.Input = len(in.files); c.Number%1024 == 1 {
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

func (in *input) openNext() error {
	if len(in.files) == len(in.sources) {
		in.estimate.Store(in.cases)
		return io.EOF
	}
	s := in.sources[len(in.files)]
	if s.terminal {
		in.messages.note("reading boards from the terminal; end them with " + endOfInputKey() + ", or name a file")
	}
	var err error
	if in.stream, err = s.open(in.ctx, in.stdin); err != nil {
		return err
	}
	in.reader = corpus.NewReader(in.stream, corpus.ReadOptions{Name: s.name, Strict: in.strict, Report: in.report})
	return nil
}

func (in *input) finishFile() {
	file := in.reader.Files()[0]
	in.files = append(in.files, file)
	in.cases += int64(file.Cases)
	in.bytesDone += in.stream.bytes
	in.stream.close()
	in.reader, in.stream = nil, nil
}

// updateEstimate trusts the open file's count, and takes the cases of what
// has no count yet to be as long, in bytes, as those before them.
func (in *input) updateEstimate(read int64) {
	current, size := int64(in.reader.Promised()), in.sources[len(in.files)].size
	if current < read {
		if size == 0 || read == 1 {
			in.estimate.Store(0)
			return
		}
		current = max(read, int64(float64(read)*float64(size)/float64(in.stream.bytes)))
	}
	total := in.cases + current
	if known := in.bytesDone + size; known > 0 {
		total += int64(float64(total) * float64(in.sources[len(in.files)].sizeAfter) / float64(known))
	}
	in.estimate.Store(total)
}

// Files implements [corpus.Cases].
func (in *input) Files() []corpus.File {
	in.mu.Lock()
	defer in.mu.Unlock()
	files := slices.Clone(in.files)
	if in.reader != nil {
		files = append(files, in.reader.Files()...)
	}
	for _, s := range in.sources[len(files):] {
		files = append(files, corpus.File{Name: s.name})
	}
	return files
}

// close ends any call of Next, and counts the messages that were not shown.
// It is safe to repeat.
func (in *input) close() {
	in.cancel()
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.stream != nil {
		in.stream.close()
		in.stream = nil
	}
	if in.err == nil {
		in.err = fmt.Errorf("read boards: %w", os.ErrClosed)
	}
	in.messages.finish()
}
