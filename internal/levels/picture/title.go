package picture

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/progress"
)

// OfMoves replays any moves on a case's board, under a title that says what they leave.
func OfMoves(c corpus.Case, moves string) (*Replay, error) {
	r, err := play(c.Board, moves)
	if err != nil {
		return nil, err
	}
	r.Title = title(c, strings.TrimSpace(withLength(moves)+": "+r.outcome()))
	return r, nil
}

// OfAnswer replays the answer that a case has within maxMoves. For -1 that is the board alone.
func OfAnswer(a corpus.Answer, maxMoves int) (*Replay, error) {
	r, err := play(a.Board, a.Moves)
	if err != nil {
		return nil, err
	}
	switch {
	case a.Status == corpus.Unsolvable:
		r.Title = title(a.Case, "-1: no solution of any length")
	case a.Status == corpus.BeyondLimit:
		r.Title = title(a.Case, "-1: no solution within "+progress.Count(int64(maxMoves), "move")+" (--max-moves)")
	case a.Moves == "":
		r.Title = title(a.Case, "no gems, so solved in no moves")
	default:
		r.Title = title(a.Case, withLength(a.Moves))
	}
	return r, nil
}

func title(c corpus.Case, what string) string {
	return fmt.Sprintf("%s, case %d: %s", filepath.Base(c.File), c.Number, what)
}

func withLength(moves string) string {
	return fmt.Sprintf("%s (%s)", moves, progress.Count(int64(len(moves)), "move"))
}
