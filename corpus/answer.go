package corpus

import "github.com/fangems/fangems/engine"

// A Status says what became of a case.
type Status string

// The statuses.
const (
	Solved      Status = "solved"
	Unsolvable  Status = "unsolvable"   // proved for any number of moves
	BeyondLimit Status = "beyond-limit" // no solution within the move limit
	GaveUp      Status = "gave-up"      // out of time or memory, or failed again and again
	Pending     Status = "pending"      // not searched
	Invalid     Status = "invalid"      // not a board
)

// Answered reports whether the case has its answer. "No solution" is an answer.
func (s Status) Answered() bool { return s == Solved || s == Unsolvable || s == BeyondLimit }

// A Source says where an answer came from.
type Source string

// The sources.
const (
	FromInspection Source = "inspection" // it needed no search, or is invalid
	FromMemo       Source = "memo"       // the memo knew it, or it repeats an earlier board while a memo is in use
	FromSearch     Source = "search"
)

// An Answer is one line of output.
type Answer struct {
	Case
	Status Status
	Moves  string     // when solved
	Key    engine.Key // when the board is valid
	Source Source
	Error  string // why it is invalid or was given up

	Analysis *Analysis // only when the board was analysed; Error then also says why a figure is missing
}

// Settle fills in the answer from a result for the case's canonical board,
// under a move limit where 0 means none. If the result cannot answer for that
// limit, it changes nothing and reports false.
func (a *Answer) Settle(r engine.Result, o engine.Orientation, limit int, source Source) bool {
	switch r.Within(limit) {
	case engine.Unknown:
		return false
	case engine.Solved:
		a.Status, a.Moves = Solved, r.Moves[o]
	case engine.Unsolvable:
		a.Status, a.Moves = Unsolvable, ""
	case engine.BeyondLimit:
		a.Status, a.Moves = BeyondLimit, ""
	}
	a.Source = source
	a.Error = ""
	return true
}
