// Package batch says what a batch is, wherever it is kept: its states, its
// pages, its rate, and the rules of loading, collecting, cancelling and
// retrying. A [Service] applies them to a [Store], which is a SQLite file
// (package local) or a cluster (package scheduler).
package batch

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/wire"
)

// Errors about a batch wrap these.
var (
	ErrNotFound  = errors.New("no such batch")
	ErrLoading   = errors.New("its input has not been loaded whole")
	ErrAmbiguous = errors.New("give an ID")
)

// An ID is random, so that one installation's ID means nothing to another.
type ID int64

const idDigits = 12

func newID() ID { return ID(1 + rand.Int64N(1<<(4*idDigits)-1)) }

// ParseID reads what [ID.String] wrote. Anything else is [ErrNotFound].
func ParseID(s string) (ID, error) {
	n, err := strconv.ParseUint(s, 16, 4*idDigits)
	if err != nil || len(s) != idDigits {
		return 0, ErrNotFound
	}
	return ID(n), nil
}

func (id ID) String() string { return fmt.Sprintf("%0*x", idDigits, int64(id)) }

// A Kind says what work a batch is.
type Kind = wire.Kind

// A State says how far a batch has come.
type State string

// The states.
const (
	Loading   State = "loading" // its input is still being read
	Running   State = "running"
	Done      State = "done" // every case is answered, invalid or given up
	Cancelled State = "cancelled"
)

// A Batch is one submitted input, as it was at some moment.
type Batch struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Kind  Kind   `json:"kind"`
	State State  `json:"state"`

	Total    int64 `json:"total"`    // so far, while it is loading
	Finished int64 `json:"finished"` // invalid and given-up cases included
	MemoHits int64 `json:"memo_hits"`
	Invalid  int64 `json:"invalid"`
	GaveUp   int64 `json:"gave_up"`

	Rate        float64 `json:"rate"`                  // cases a second: lately, or overall once it has ended
	SecondsLeft float64 `json:"seconds_left,omitzero"` // 0 unless it is running and moving

	Searches      int64   `json:"searches,omitzero"`       // that a cluster's workers have made for it
	SearchSeconds float64 `json:"search_seconds,omitzero"` // and the time that those took

	MaxMoves       int     `json:"max_moves"`
	TimeoutSeconds float64 `json:"timeout_seconds"`
	Pack           int     `json:"pack"` // the number in use

	Created time.Time `json:"created"`
	Ended   time.Time `json:"ended,omitzero"`

	Files    []corpus.File `json:"files,omitzero"`     // once it is loaded, even if there are none; lists leave it out
	Warnings []string      `json:"warnings,omitempty"` // about its input; likewise
	Failures []Failure     `json:"failures,omitempty"`

	// Settings are for this module's commands. They are nil for the kind solve, and in lists.
	Settings *Settings `json:"-"`
}

// A Failure counts the cases that were given up for one reason.
type Failure struct {
	Reason string `json:"reason"`
	Cases  int64  `json:"cases"`
	First  int64  `json:"first"` // the first one's position in the batch, from 0
}

// A Record is what a store keeps of a batch, as it was at some moment.
type Record struct {
	ID     ID
	Name   string
	Kind   Kind // "" means [wire.Solve]
	Limits solve.Limits

	Pack     int
	AutoPack bool // Pack follows what the searches cost

	Sealed    bool // its whole input is stored
	Cancelled bool
	Round     int // counts the retries

	Total, Finished, MemoHits, Invalid, GaveUp int64

	Effort Effort

	Created time.Time
	Ended   *time.Time // nil unless it is done or cancelled

	// Recent cases were finished in the last Lately, which spans some seconds.
	Recent int64
	Lately time.Duration
	// Stalled is the time since a case was last finished.
	Stalled time.Duration
}

// Effort sums up some searches.
type Effort struct {
	Searches int64
	Time     time.Duration
}

func (r Record) state() State {
	switch {
	case r.Cancelled:
		return Cancelled
	case !r.Sealed:
		return Loading
	case r.Ended != nil:
		return Done
	}
	return Running
}

func (r Record) rate() float64 {
	cases, span := r.Recent, r.Lately
	if r.Ended != nil {
		cases, span = r.Finished, r.Ended.Sub(r.Created)
	}
	return float64(max(cases, 0)) / max(span, time.Millisecond).Seconds()
}

// summary leaves out the files and the failures.
func (r Record) summary() Batch {
	b := Batch{
		ID: r.ID.String(), Name: r.Name, Kind: cmp.Or(r.Kind, wire.Solve), State: r.state(), Rate: r.rate(), Created: r.Created.UTC(),
		Total: r.Total, Finished: r.Finished, MemoHits: r.MemoHits, Invalid: r.Invalid, GaveUp: r.GaveUp,
		MaxMoves: r.Limits.MaxMoves, TimeoutSeconds: r.Limits.Timeout.Seconds(), Pack: r.Pack,
		Searches: r.Effort.Searches, SearchSeconds: r.Effort.Time.Seconds(),
	}
	if r.Ended != nil {
		b.Ended = r.Ended.UTC()
	}
	if b.State == Running {
		b.SecondsLeft = r.secondsLeft()
	}
	return b
}

// longestPause between two commits is no sign that a batch has slowed.
const longestPause = 2 * time.Second

// secondsLeft is 0 if there is no telling. A batch that has stood still for
// longer than its rate allows for all the rest has shown that rate to be wrong.
func (r Record) secondsLeft() float64 {
	rate := r.rate()
	if rate == 0 {
		return 0
	}
	left := float64(r.Total-r.Finished) / rate
	if r.Stalled > longestPause && r.Stalled.Seconds() > left {
		return 0
	}
	return left
}
