// Package generate makes sets of boards that depend on nothing but the request.
//
// Candidate i is drawn from the seed and i alone, and candidates are kept or
// dropped in the order of i. So the number of cores, the kernel and the speed
// of the machine change only how soon the set is ready.
package generate

import (
	"cmp"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/levels/analyze"
)

// A Request describes a set of boards, no two of which are the same puzzle. A cluster stores it as JSON.
type Request struct {
	Shape `json:"shape"`
	Seed  uint64 `json:"seed"`

	Count       int    `json:"count"`
	Moves       *Range `json:"moves"`        // if not nil, the lengths that a board's shortest solution may have
	PerLength   int    `json:"per_length"`   // if not 0, so many boards of each of those lengths, in place of Count
	StrictMoves int    `json:"strict_moves"` // if not 0, a board must be solved in so many moves, or be proved unsolvable

	Unique     bool `json:"unique"`     // only boards with one shortest solution
	Minimal    bool `json:"minimal"`    // only boards with no spare piece, other than a template's walls
	Unsolvable bool `json:"unsolvable"` // only boards that are proved to have no solution, and have no lone gem
	Effort     int  `json:"effort"`     // if not 0, each candidate is the hardest of so many boards, each a small change to an earlier one
	Sort       bool `json:"sort"`       // shortest solutions first, and the boards with none last

	// Attempts is how many candidates in a row may be dropped before Run gives
	// up. 0 means as many as suit the shape. It never changes which are kept.
	Attempts int64 `json:"attempts"`

	Answers  bool `json:"answers"` // search every board within MaxMoves, even if no other field needs it
	MaxMoves int  `json:"max_moves"`

	// A cluster has these from elsewhere.
	Exclude *Exclusion      `json:"-"` // if not nil, the boards whose positions are kept out
	Figures analyze.Figures `json:"-"` // that each board is given
	Timeout time.Duration   `json:"-"`
}

// Total is the number of boards in the set.
func (r *Request) Total() int64 {
	if r.PerLength == 0 {
		return int64(r.Count)
	}
	return int64(r.PerLength) * r.lengths()
}

// lengths is how many lengths of solution have a share of the set.
func (r *Request) lengths() int64 {
	if r.PerLength == 0 {
		return 1
	}
	return int64(r.Moves.Max - r.Moves.Min + 1)
}

// MoveLimit is the longest solution that a board may have, or 0 for any.
func (r *Request) MoveLimit() int {
	switch {
	case r.Moves != nil:
		return r.Moves.Max
	case r.StrictMoves > 0:
		return min(cmp.Or(r.MaxMoves, r.StrictMoves), r.StrictMoves)
	}
	return r.MaxMoves
}

// needsSearch reports whether a candidate's answer is wanted, or bears on whether it is kept.
func (r *Request) needsSearch() bool {
	return r.Answers || r.Sort || r.Moves != nil || r.Cascade != nil || r.StrictMoves > 0 || r.Unique || r.Minimal || r.Unsolvable
}

// StoppedByLimit reports whether a board's climb might have gone on under a
// higher move limit. One that reached the end of Moves got what it was after.
func (r *Request) StoppedByLimit(a corpus.Answer) bool {
	return r.Effort > 0 && r.Moves == nil && r.MoveLimit() > 0 && len(a.Moves) == r.MoveLimit()
}
