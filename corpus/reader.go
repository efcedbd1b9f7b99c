package corpus

import (
	"errors"
	"fmt"
	"io"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/textfile"
)

// ReadOptions configure a [Reader].
type ReadOptions struct {
	Name   string        // of the input, for cases and messages
	Strict bool          // a board that breaks one of the judge's promises is invalid, and any other format gets a warning
	Report func(Message) // if not nil, called from Next for each invalid or missing case and each warning
	// MaxBytes, if not 0, bounds the input after decompression. More is [ErrTooLarge].
	MaxBytes int64
}

// A Reader is the [Cases] of one input: the judge's format, bare grids, JSON
// Lines or CSV, in any common encoding, and perhaps compressed with gzip, zstd,
// bzip2 or xz. It tells them apart by their content.
//
// Its memory does not grow with the input, it holds nothing that needs closing,
// and it returns a board of known size as soon as its last row has arrived.
type Reader struct {
	options ReadOptions
	lines   lines
	file    File
	err     error

	layout layout
	count  count
	json   jsonState
	csv    *csvColumns // nil outside a CSV table
	grid   grid
	form   *formCheck // nil unless the reader is strict

	recordRow line // scratch

	sawProse, sawBinary bool
}

// NewReader reads nothing until the first call of Next.
func NewReader(r io.Reader, options ReadOptions) *Reader {
	reader := &Reader{options: options, file: File{Name: options.Name}}
	if options.Strict {
		reader.form = &formCheck{source: r}
		r = reader.form
	}
	reader.lines.Scanner = textfile.NewScanner(r, options.MaxBytes)
	return reader
}

// Next implements [Cases]. An error that the input's content causes is an [*InputError].
func (r *Reader) Next() (Case, error) {
	for r.err == nil {
		var found bool
		switch {
		case r.json.active:
			found = r.readJSON()
		case r.lines.peek(0).kind == endOfInput:
			r.err = r.finish()
		case r.csv != nil:
			found = r.readCSV()
		default:
			found = r.readText()
		}
		if found && r.lines.failed() && !r.grid.whole {
			r.err = r.finish() // what cut the input short cut this board too
		} else if found {
			return r.makeCase(), nil
		}
	}
	return Case{}, r.err
}

// Files implements [Cases].
func (r *Reader) Files() []File { return []File{r.file} }

// Promised is the number of cases that the counts read so far lead one to
// expect in all. It is 0 if there has been no count.
func (r *Reader) Promised() int {
	if r.count.line == 0 {
		return 0
	}
	return r.file.Cases + r.count.remaining()
}

// makeCase turns the grid that was just read into the next case.
func (r *Reader) makeCase() Case {
	r.lines.caseEnded()
	r.file.Cases++
	g := &r.grid
	c := Case{File: r.file.Name, Number: r.file.Cases, Line: g.line, ID: g.id}
	board, fault := g.board()
	if fault.Cause == "" {
		fault = r.checkPromises(board)
	}
	if fault.Cause != "" {
		c.Invalid = fault.located()
		fault.Case = c.Number
		r.report(fault)
		return c
	}
	if g.warning.Cause != "" {
		r.warnOfCase(g.warning)
	}
	c.Board = board
	if r.form != nil {
		r.form.addBoard(c)
	}
	return c
}

// What the judge promises, beside a gem on each board and none touching.
const (
	JudgeBoards  = 50
	JudgeRows    = 12
	JudgeColumns = 20
)

// checkPromises returns the one that a board breaks, if the reader is strict.
func (r *Reader) checkPromises(b engine.Board) (fault Message) {
	g := &r.grid
	if at, touching := b.Touching(); touching {
		const touch = "two gems of one colour touch at the start"
		if r.options.Strict {
			return g.at(at.Row, at.Column, touch+", which the judge promises they do not")
		}
		r.warnOfCase(g.at(at.Row, at.Column, touch+"; they vanish after the first slide if they still touch, but other solvers disagree here"))
	}
	switch {
	case !r.options.Strict:
	case r.file.Cases > JudgeBoards:
		return g.fault("the judge promises at most %d boards in a file", JudgeBoards)
	case b.Height() > JudgeRows || b.Width() > JudgeColumns:
		return g.fault("the board is %d × %d, and the judge promises at most %d rows and %d columns",
			b.Height(), b.Width(), JudgeRows, JudgeColumns)
	case b.Gems() == 0:
		return g.fault("the board has no gem, and the judge promises at least one")
	case r.count.line > 0 && !g.record && r.count.read > r.count.boards:
		return g.fault("the count on line %d is only %d", r.count.line, r.count.boards)
	}
	return Message{}
}

// finish returns the error that ends the input, which is io.EOF if all is well.
func (r *Reader) finish() error {
	if err := r.lines.Err(); !errors.Is(err, io.EOF) {
		if content, ok := errors.AsType[textfile.ContentError](err); ok {
			return &InputError{File: r.file.Name, Line: r.lines.Number(), Err: content.Err}
		}
		if r.file.Name == "" {
			return fmt.Errorf("read boards: %w", err)
		}
		return fmt.Errorf("read %s: %w", r.file.Name, err)
	}
	if r.file.Cases > 0 || r.count.line > 0 && !r.sawProse {
		if r.file.Cases == 0 && r.count.boards == 0 {
			r.warn(r.count.line, "the count is 0, and there are no boards")
		}
		r.endCount()
		if r.form != nil {
			r.checkForm()
		}
		return io.EOF
	}
	reason := "the input is empty"
	switch {
	case r.csv != nil:
		reason = "the CSV has only a header, and no records"
	case r.sawBinary:
		reason = "the input is binary data, not text"
	case r.sawProse:
		reason = `expected rows such as "#1 2@#" inside a border of '#', or JSON Lines or CSV with a "board"`
	}
	return &InputError{File: r.file.Name, Err: fmt.Errorf("%w: %s", ErrNoBoards, reason)}
}

func (r *Reader) report(m Message) {
	m.File = r.file.Name
	if r.options.Report != nil {
		r.options.Report(m)
	}
}

func (r *Reader) warn(line int, format string, args ...any) {
	r.report(Message{Line: line, Warning: true, Cause: fmt.Sprintf(format, args...)})
}

// warnOfCase reports a warning about the last case.
func (r *Reader) warnOfCase(m Message) {
	m.Case = r.file.Cases
	m.Warning = true
	r.report(m)
}
