// Package picture draws moves being played, as text or as SVG.
package picture

import (
	"fmt"

	"github.com/fangems/fangems/engine"
)

// A Replay is a board and each round of some moves played on it.
type Replay struct {
	Title  string
	start  engine.Board
	rounds []round
	end    engine.Board
}

// A round is one slide, and the vanishing after it.
type round struct {
	engine.Step
	number int // of its move, from 1
	move   byte
	again  bool // it follows a vanishing in the same move
}

// Play fails if a move is not one of D, L, R and U.
func Play(board engine.Board, moves string) (*Replay, error) {
	end, err := board.Play(moves)
	if err != nil {
		return nil, err
	}
	r := &Replay{start: board, end: end}
	for i := range len(moves) {
		steps, err := board.Steps(moves[i])
		if err != nil {
			return nil, err
		}
		for j, step := range steps {
			if j == 0 || len(step.Slides) > 0 {
				r.rounds = append(r.rounds, round{Step: step, number: i + 1, move: moves[i], again: j > 0})
			}
			board = step.After
		}
	}
	return r, nil
}

// Outcome says what the moves leave.
func (r *Replay) Outcome() string {
	switch gems := r.end.Gems(); gems {
	case 0:
		return "cleared"
	case 1:
		return "1 gem left"
	default:
		return fmt.Sprintf("%d gems left", gems)
	}
}

func (r round) label() string {
	switch {
	case r.again:
		return fmt.Sprintf("%d. %c again", r.number, r.move)
	case len(r.Slides) == 0:
		return fmt.Sprintf("%d. %c, no slide", r.number, r.move)
	}
	return fmt.Sprintf("%d. %c", r.number, r.move)
}

// direction is the step that the round's pieces take.
func (r round) direction() engine.Point {
	return map[byte]engine.Point{'D': {Row: 1}, 'L': {Column: -1}, 'R': {Column: 1}, 'U': {Row: -1}}[r.move]
}
