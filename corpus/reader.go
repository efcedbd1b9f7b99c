package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/record"
	"github.com/fangems/fangems/internal/textfile"
)

// ReadOptions configure a [Reader].
type ReadOptions struct {
	Name   string        // of the input, for cases and messages
	Strict bool          // a board that breaks one of the judge's promises is invalid, and any other format gets a warning
	Report func(Message) // if not nil, called from Next for each invalid or missing case and each warning
	// MaxBytes, if not 0, bounds the input after decompression. More is [ErrTooLarge].
	MaxBytes int64
	// KeepRecords gives each case that is a JSON or CSV record its [Case.Record].
	KeepRecords bool
}

// A Reader is the [Cases] of one input: the judge's format, bare drawings, JSON
// or CSV, in UTF-8 or in UTF-16 with its mark, and perhaps compressed with gzip,
// zstd, bzip2 or xz. It tells them apart by their content.
//
// Its memory does not grow with the input, it holds nothing that needs closing,
// and it returns a board of known size as soon as its last row has arrived.
type Reader struct {
	options ReadOptions
	lines   *textfile.Scanner
	file    File
	err     error

	drawing     drawing        // of the case that is being read
	records     *record.Reader // nil unless the next line is among records
	counts      counts
	ignoredLine int        // the line after the last board that had a size
	form        *formCheck // nil unless the reader is strict

	sawText, sawHeader bool
}

// NewReader reads nothing until the first call of Next.
func NewReader(r io.Reader, options ReadOptions) *Reader {
	reader := &Reader{options: options, file: File{Name: options.Name}}
	if options.Strict {
		reader.form = &formCheck{source: r}
		r = reader.form
	}
	reader.lines = textfile.NewScanner(r, options.MaxBytes)
	return reader
}

// Next implements [Cases]. An error that the input's content causes is an [*InputError].
func (r *Reader) Next() (Case, error) {
	for r.err == nil {
		var found bool
		if r.records != nil {
			found = r.readRecord()
		} else {
			found = r.readText()
		}
		if found && !r.failed() {
			return r.makeCase(), nil
		}
	}
	return Case{}, r.err
}

// failed reports whether a failure has cut the input short here, and so perhaps the last drawing too.
func (r *Reader) failed() bool {
	if err := r.lines.Err(); err == nil || errors.Is(err, io.EOF) {
		return false
	}
	_, more := r.lines.Peek(0)
	return !more
}

// Files implements [Cases].
func (r *Reader) Files() []File { return []File{r.file} }

// Promised is the number of cases that the counts read so far lead one to
// expect in all. It is 0 if there has been no count.
func (r *Reader) Promised() int {
	if r.counts.current.line == 0 {
		return 0
	}
	return r.file.Cases + r.counts.current.remaining()
}

// makeCase turns the drawing that was just read into the next case.
func (r *Reader) makeCase() Case {
	r.file.Cases++
	d := &r.drawing
	c := Case{File: r.file.Name, Number: r.file.Cases, Line: d.line, ID: d.id, Record: d.record}
	board, fault := d.board()
	if fault == nil {
		fault = r.checkPromises(board)
	}
	if fault != nil {
		c.Invalid = fault.located()
		fault.Case = c.Number
		r.report(*fault)
		return c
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
func (r *Reader) checkPromises(b engine.Board) *Message {
	d := &r.drawing
	if at, touching := b.Touching(); touching {
		const touch = "two gems of one colour touch at the start"
		if r.options.Strict {
			return d.atSquare(at, touch+", which the judge promises they do not")
		}
		warning := d.atSquare(at, touch+"; they vanish after the first slide if they still touch, but other solvers disagree here")
		warning.Case = r.file.Cases
		warning.Warning = true
		r.report(*warning)
	}
	switch count := &r.counts.current; {
	case !r.options.Strict:
	case r.file.Cases > JudgeBoards:
		return d.faultf("the judge promises at most %d boards in a file", JudgeBoards)
	case b.Height() > JudgeRows || b.Width() > JudgeColumns:
		return d.faultf("the board is %d × %d, and the judge promises at most %d rows and %d columns",
			b.Height(), b.Width(), JudgeRows, JudgeColumns)
	case b.Gems() == 0:
		return d.faultf("the board has no gem, and the judge promises at least one")
	case count.line > 0 && !d.inRecord && count.read > count.boards:
		return d.faultf("the count on line %d is only %d", count.line, count.boards)
	}
	return nil
}

// finish returns the error that ends the input, which is io.EOF if all is well.
func (r *Reader) finish() error {
	if err := r.lines.Err(); !errors.Is(err, io.EOF) {
		if content, ok := errors.AsType[textfile.ContentError](err); ok {
			return r.refusal(content.Err)
		}
		return fmt.Errorf("read %s: %w", cmp.Or(r.file.Name, "boards"), err)
	}
	if r.file.Cases > 0 || r.counts.next.line > 0 && !r.sawText {
		r.endCounts()
		if r.form != nil {
			r.checkForm()
		}
		return io.EOF
	}
	reason := "the input is empty"
	switch {
	case r.sawHeader:
		reason = "the CSV has only a header, and no records"
	case r.sawText:
		reason = `expected rows such as "#1 2@#" inside a border of '#', or JSON Lines or CSV with a "board"`
	}
	return &InputError{File: r.file.Name, Err: fmt.Errorf("%w: %s", ErrNoBoards, reason)}
}

// refusal is the error that ends the input at the next line.
func (r *Reader) refusal(cause error) error {
	return &InputError{File: r.file.Name, Line: r.lines.Number() + 1, Err: cause}
}

func (r *Reader) report(m Message) {
	m.File = r.file.Name
	if r.options.Report != nil {
		r.options.Report(m)
	}
}
