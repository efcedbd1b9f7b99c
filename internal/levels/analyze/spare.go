package analyze

import (
	"context"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
)

// Removable lists the flyers and the walls inside the border, in reading order.
func Removable(b engine.Board) []engine.Point {
	var points []engine.Point
	for row := 1; row < b.Height()-1; row++ {
		for column := 1; column < b.Width()-1; column++ {
			at := engine.Point{Row: row, Column: column}
			if b.At(at) == engine.Wall || b.At(at) == engine.Flyer {
				points = append(points, at)
			}
		}
	}
	return points
}

// Without returns the board with floor on a square inside its border.
func Without(b engine.Board, at engine.Point) engine.Board {
	rows := b.Rows()
	row := rows[at.Row]
	rows[at.Row] = row[:at.Column] + string(engine.Floor) + row[at.Column+1:]
	b, _ = engine.NewBoard(rows...) // it is as valid as it was
	return b
}

// IsSpare reports whether a board, without what is on one square, still has the
// answer that it has within maxMoves: the same moves, or -1.
func IsSpare(ctx context.Context, solver *engine.Solver, a *corpus.Answer, at engine.Point, maxMoves int) (bool, error) {
	board := Without(a.Board, at)
	if a.Status != corpus.Solved {
		result, err := solver.Search(ctx, board, maxMoves)
		return result.Outcome != engine.Solved, err
	}
	// Most removals spoil the solution, which takes no search to see.
	end, err := board.Play(a.Moves)
	if err != nil || end.Gems() > 0 {
		return false, err
	}
	result, err := solver.Search(ctx, board, len(a.Moves))
	return result.Moves[0] == a.Moves, err
}
