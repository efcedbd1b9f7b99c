// Package picture draws moves being played, as text or as SVG, and sheets of boards for the screen or for print.
package picture

import (
	"fmt"

	"github.com/fangems/fangems/engine"
)

// A Replay is a board and each step of some moves played on it.
type Replay struct {
	Title string
	start engine.Board
	steps []step
	end   engine.Board
}

// A step is one slide, and the vanishing after it.
type step struct {
	engine.Step
	number int // of its move, from 1
	move   byte
	again  bool // it follows a vanishing in the same move
}

// play fails if a move is not one of D, L, R and U.
func play(board engine.Board, moves string) (*Replay, error) {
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
		for j, played := range steps {
			if j == 0 || len(played.Slides) > 0 {
				r.steps = append(r.steps, step{Step: played, number: i + 1, move: moves[i], again: j > 0})
			}
			board = played.After
		}
	}
	return r, nil
}

// outcome says what the moves leave.
func (r *Replay) outcome() string {
	switch gems := r.end.Gems(); gems {
	case 0:
		return "cleared"
	case 1:
		return "1 gem left"
	default:
		return fmt.Sprintf("%d gems left", gems)
	}
}

func (s step) label() string {
	switch {
	case s.again:
		return fmt.Sprintf("%d. %c again", s.number, s.move)
	case len(s.Slides) == 0:
		return fmt.Sprintf("%d. %c, no slide", s.number, s.move)
	}
	return fmt.Sprintf("%d. %c", s.number, s.move)
}

// direction is the way that the step's pieces take.
func (s step) direction() engine.Point {
	return map[byte]engine.Point{'D': {Row: 1}, 'L': {Column: -1}, 'R': {Column: 1}, 'U': {Row: -1}}[s.move]
}
