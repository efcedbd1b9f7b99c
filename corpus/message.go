package corpus

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/fangems/fangems/internal/textfile"
)

// A Message tells of something wrong or odd in an input that did not stop the reading.
type Message struct {
	File    string
	Line    int  // from 1; 0 if it concerns no one line
	Column  int  // from 1; 0 if it concerns no one column
	Case    int  // from 1 in its file; 0 if it concerns no one case
	Warning bool // no answer is lost by it; otherwise a case is invalid or missing
	Cause   string
	Untidy  bool // it names the first difference from the judge's format, which a strict reader looks for
}

// String returns a line such as
//
//	boards.in: case 2: line 11, column 3: unknown character '4'
func (m Message) String() string {
	text := m.located()
	if m.Case > 0 {
		text = fmt.Sprintf("case %d: %s", m.Case, text)
	}
	if m.File != "" {
		text = m.File + ": " + text
	}
	if m.Warning {
		text = "warning: " + text
	}
	return text
}

// located is the cause after its line and column, as in [Case.Invalid].
func (m Message) located() string {
	switch {
	case m.Line == 0:
		return m.Cause
	case m.Column == 0:
		return fmt.Sprintf("line %d: %s", m.Line, m.Cause)
	}
	return fmt.Sprintf("line %d, column %d: %s", m.Line, m.Column, m.Cause)
}

// quote shows the start of some input, safely for a terminal.
func quote(text []byte) string {
	const shown = 40
	if utf8.RuneCount(text) <= shown {
		return fmt.Sprintf("%q", text)
	}
	return fmt.Sprintf("%.*q...", shown, text)
}

// ErrNoBoards is inside the [InputError] of an input that is empty, or holds
// nothing like a board.
var ErrNoBoards = errors.New("no boards")

// ErrTooLarge is inside the [InputError] of an input past [ReadOptions.MaxBytes].
var ErrTooLarge = textfile.ErrTooLarge

// An InputError ends the reading of an input because of what it holds: no
// boards, no text, damaged compression or a line past the limit. A failure of
// the underlying reader is wrapped too, but never in an InputError.
type InputError struct {
	File string
	Line int // from 1; 0 if it concerns no one line
	Err  error
}

func (e *InputError) Error() string {
	return Message{File: e.File, Line: e.Line, Cause: e.Err.Error()}.String()
}

func (e *InputError) Unwrap() error { return e.Err }
