package check

import (
	"context"
	"fmt"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/internal/solve"
)

// prove takes an answer that was searched for with no move limit. It returns
// the answer under the limits, and a fault if that answer breaks the judge's
// promise that -1 means unsolvable, or cannot be shown to keep it.
func prove(ctx context.Context, solver *solve.Solver, unlimited corpus.Answer, limits solve.Limits) (answer corpus.Answer, fault string, err error) {
	if unlimited.Status == corpus.GaveUp {
		// The search within the limit is the smaller one, and may still finish.
		answer, err = solver.One(ctx, unlimited.Case, limits)
		switch answer.Status {
		case corpus.GaveUp:
			fault = "its answer is unproved: " + progress.Advise(answer.Error)
		case corpus.BeyondLimit:
			fault = "its -1 is unproved: " + progress.Advise(unlimited.Error)
		}
		return answer, fault, err
	}
	answer = unlimited
	if answer.Status == corpus.Solved && limits.MaxMoves > 0 && len(answer.Moves) > limits.MaxMoves {
		fault = fmt.Sprintf("its -1 is false: %s solves it in %d moves, and the judge promises at most %d",
			answer.Moves, len(answer.Moves), limits.MaxMoves)
		answer.Status = corpus.BeyondLimit
		answer.Moves = ""
	}
	return answer, fault, nil
}
