// Package corpus reads boards and writes answers, both as streams.
package corpus

import (
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/record"
)

// A Case is one board of an input, valid or not.
type Case struct {
	Input  int    // the place of its file in [Cases.Files], from 0
	File   string // the name of its file
	Number int    // from 1 in its file
	Line   int    // where it starts in its file, from 1; 0 if it has no file
	ID     string // the "id" of its record, as JSON text; "" if it has none

	Board   engine.Board // the zero Board if the case is invalid
	Invalid string       // why it is not a board, with the line and column; "" if it is one

	Record *Record // with [ReadOptions.KeepRecords], the one that held it; otherwise nil
}

// A Record is a JSON object or a row of CSV. Its Fields are its keys or
// columns in order, each with a Name and its Value as the input has it.
type Record = record.Record

// A File sums up one input.
type File struct {
	Name    string `json:"name"`
	Cases   int    `json:"cases"`   // read, invalid ones included
	Missing int    `json:"missing"` // promised by a count, and not there
}

// Cases is a stream of cases, for one goroutine at a time.
type Cases interface {
	// Next returns the next case, or io.EOF after the last. An invalid board
	// is a case and not an error. Any other error ends the stream.
	Next() (Case, error)
	// Files describes the inputs. It is complete once Next has returned io.EOF.
	Files() []File
}
