// Package memofile is the text form of a memo: JSON Lines, one entry a line.
// Each line carries the format's version, so files can be joined and filtered.
package memofile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store"
)

const (
	version = 1
	maxLine = 1 << 20
)

// A record is one line. A reader ignores fields that it does not know.
type record struct {
	Version  int       `json:"version"`
	Key      string    `json:"key"`
	Status   string    `json:"status"`
	Length   int       `json:"length,omitzero"`    // when solved
	Moves    []string  `json:"moves,omitzero"`     // when solved: one for each orientation
	MaxMoves int       `json:"max_moves,omitzero"` // when beyond-limit
	Board    []string  `json:"board"`
	Engine   int       `json:"engine"`
	Saved    time.Time `json:"saved"`
}

// Write writes an entry as one line.
func Write(w io.Writer, e store.Entry) error {
	r := record{
		Version: version, Key: e.Key.String(), Status: e.Result.Outcome.String(),
		Board: e.Board.Rows(), Engine: e.Engine, Saved: e.Saved.UTC(),
	}
	if e.Result.Outcome == engine.Solved {
		r.Length, r.Moves = e.Result.Depth, e.Result.Moves[:]
	} else {
		r.MaxMoves = e.Result.Depth
	}
	return json.NewEncoder(w).Encode(r)
}

// A Line is an entry as a file gives it, before any check of what it claims.
type Line struct {
	Number int // from 1
	Entry  store.Entry
	Fault  error // why the line is no entry
}

// A Reader reads lines in bounded memory.
type Reader struct {
	in     *bufio.Reader
	number int
}

// NewReader reads what [Write] wrote.
func NewReader(r io.Reader) *Reader { return &Reader{in: bufio.NewReaderSize(r, maxLine)} }

// Next returns the next line that is not blank, or io.EOF after the last.
func (r *Reader) Next() (Line, error) {
	for {
		text, err := r.in.ReadSlice('\n')
		r.number++
		line := Line{Number: r.number}
		for errors.Is(err, bufio.ErrBufferFull) {
			line.Fault = errors.New("the line is longer than 1 MiB")
			text, err = r.in.ReadSlice('\n')
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return Line{}, err
		}
		if line.Fault != nil {
			return line, nil
		}
		text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff")))
		if len(text) > 0 {
			line.Entry, line.Fault = parse(text)
			return line, nil
		}
		if err != nil {
			return Line{}, err
		}
	}
}

func parse(text []byte) (e store.Entry, err error) {
	var r record
	err = json.Unmarshal(text, &r)
	mistyped, isMistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case r.Version > version:
		return e, fmt.Errorf("the line is in version %d of the format, and this program reads up to %d: upgrade fangems", r.Version, version)
	case r.Version < 1 && (err == nil || isMistyped):
		return e, errors.New(`the line has no "version", so 'fangems memo export' did not write it`)
	case isMistyped:
		return e, fmt.Errorf("%q cannot be a JSON %.40s", mistyped.Field, mistyped.Value)
	case err != nil:
		return e, fmt.Errorf("the line is no entry in JSON: %.200w", err)
	case r.Engine < 1 || r.Engine > math.MaxInt16:
		return e, fmt.Errorf(`"engine" is %d, not a version from 1 to %d`, r.Engine, math.MaxInt16)
	}
	e.Engine, e.Saved = r.Engine, r.Saved
	if e.Key, err = engine.ParseKey(r.Key); err != nil {
		return e, fmt.Errorf(`"key": %w`, err)
	}
	if e.Board, err = engine.NewBoard(r.Board...); err != nil {
		return e, fmt.Errorf(`"board": %w`, err)
	}
	e.Result, err = r.result()
	return e, err
}

func (r record) result() (result engine.Result, err error) {
	for outcome := engine.BeyondLimit; outcome <= engine.Solved; outcome++ {
		if r.Status == outcome.String() {
			result.Outcome = outcome
		}
	}
	switch solved := result.Outcome == engine.Solved; {
	case result.Outcome == engine.Unknown:
		return result, fmt.Errorf(`"status" is %.40q, not solved, unsolvable or beyond-limit`, r.Status)
	case !solved && (r.Moves != nil || r.Length != 0):
		return result, fmt.Errorf(`"moves" and "length" do not go with the status %s`, r.Status)
	case result.Outcome != engine.BeyondLimit && r.MaxMoves != 0:
		return result, fmt.Errorf(`"max_moves" does not go with the status %s`, r.Status)
	case result.Outcome == engine.BeyondLimit && (r.MaxMoves < 1 || r.MaxMoves > math.MaxInt32):
		return result, fmt.Errorf(`"max_moves" is %d, not from 1 to %d`, r.MaxMoves, math.MaxInt32)
	case solved && len(r.Moves) != engine.Orientations:
		return result, fmt.Errorf(`"moves" has %d solutions, not one for each of the %d orientations`, len(r.Moves), engine.Orientations)
	}
	result.Depth = r.Length + r.MaxMoves // one of them is 0
	copy(result.Moves[:], r.Moves)
	return result, nil
}
