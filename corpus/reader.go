package corpus

import (
	"bufio"
	"fmt"
	"io"

	"github.com/fangems/fangems/engine"
)

// ReadOptions configure a [Reader].
type ReadOptions struct {
	Name   string        // of the input, for cases and messages
	Strict bool          // a board that breaks one of the judge's promises is invalid
	Report func(Message) // if not nil, called from Next for each invalid or missing case and each warning
}

// A Reader is the [Cases] of one input.
type Reader struct {
	options        ReadOptions
	lines          *bufio.Scanner
	file           File
	line, promised int
}

// NewReader reads nothing until the first call of Next.
func NewReader(r io.Reader, options ReadOptions) *Reader {
	return &Reader{options: options, lines: bufio.NewScanner(r), file: File{Name: options.Name}}
}

// Next implements [Cases].
func (r *Reader) Next() (Case, error) {
	for r.lines.Scan() {
		r.line++
		var height, width int
		if n, _ := fmt.Sscan(r.lines.Text(), &height, &width); n < 2 {
			r.promised += height
			continue
		}
		r.file.Cases++
		c := Case{File: r.file.Name, Number: r.file.Cases, Line: r.line}
		var rows []string
		for ; len(rows) < height && r.lines.Scan(); r.line++ {
			rows = append(rows, r.lines.Text())
		}
		var err error
		if c.Board, err = engine.NewBoard(rows...); err != nil {
			m := Message{File: c.File, Line: c.Line, Case: c.Number, Cause: err.Error()}
			if c.Invalid = m.located(); r.options.Report != nil {
				r.options.Report(m)
			}
		}
		return c, nil
	}
	if err := r.lines.Err(); err != nil {
		return Case{}, err
	}
	if r.file.Cases == 0 {
		return Case{}, &InputError{File: r.file.Name, Err: ErrNoBoards}
	}
	r.file.Missing = max(r.promised-r.file.Cases, 0)
	return Case{}, io.EOF
}

// Files implements [Cases].
func (r *Reader) Files() []File { return []File{r.file} }

// Promised is the sum of the counts read so far.
func (r *Reader) Promised() int { return r.promised }
