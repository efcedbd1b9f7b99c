package engine

import (
	"fmt"
	"strings"
)

// This file is the rules, written once and plainly. Every fast path is tested
// against it, and every solution is replayed under it.

// directions lists the moves in alphabetical order. Move 3-i is the opposite of move i.
const directions = "DLRU"

// A Slide is the path of one piece.
type Slide struct{ From, To Point }

// A Step is one part of a move's cascade: the pieces slide, then touching gems vanish.
//
//	before       Slid         After
//	########     ########     ########
//	#1 2 21#     #1221  #     #1  1  #
//	########     ########     ########
type Step struct {
	Slides   []Slide // the pieces that moved
	Slid     Board   // with every piece at rest
	Vanished []Point // empty in the last step of a move, and only there
	After    Board
}

// Play returns the board after some moves, each one of 'D', 'L', 'R' and 'U'.
func (b Board) Play(moves string) (Board, error) {
	if err := checkMoves(moves); err != nil {
		return Board{}, err
	}
	cells := []byte(b.cells)
	for i := range len(moves) {
		play(cells, b.width, moves[i])
	}
	return Board{cells: string(cells), width: b.width}, nil
}

// Steps plays one move and returns each step of its cascade.
func (b Board) Steps(move byte) ([]Step, error) {
	if err := checkMoves(string([]byte{move})); err != nil {
		return nil, err
	}
	var steps []Step
	cells := []byte(b.cells)
	for {
		var step Step
		slide(cells, b.width, move, func(from, to int) {
			step.Slides = append(step.Slides, Slide{From: b.point(from), To: b.point(to)})
		})
		step.Slid = Board{cells: string(cells), width: b.width}
		for _, i := range vanish(cells, b.width, nil) {
			step.Vanished = append(step.Vanished, b.point(i))
		}
		step.After = Board{cells: string(cells), width: b.width}
		steps = append(steps, step)
		if step.Vanished == nil {
			return steps, nil
		}
	}
}

func checkMoves(moves string) error {
	for i, move := range moves {
		if !strings.ContainsRune(directions, move) {
			return fmt.Errorf("move %d is %q, not one of D, L, R and U", i+1, move)
		}
	}
	return nil
}

// play makes one move: slide and vanish, until nothing vanishes.
func play(cells []byte, width int, move byte) {
	var scratch [32]int
	for {
		slide(cells, width, move, nil)
		gone := vanish(cells, width, scratch[:0])
		if len(gone) == 0 {
			return
		}
	}
}

// slide moves every piece until a wall or a stopped piece blocks it, taking
// the pieces in front first. It tells moved, if not nil, of each that moves.
func slide(cells []byte, width int, move byte, moved func(from, to int)) {
	step := [...]int{width, -1, 1, -width}[strings.IndexByte(directions, move)]
	from, next := 0, 1
	if step > 0 {
		from, next = len(cells)-1, -1
	}
	for ; from >= 0 && from < len(cells); from += next {
		if cells[from] == Wall || cells[from] == Floor {
			continue
		}
		to := from
		for cells[to+step] == Floor {
			to += step
		}
		cells[from], cells[to] = cells[to], cells[from]
		if moved != nil && to != from {
			moved(from, to)
		}
	}
}

// vanish removes, all at once, every gem with a neighbour of its own colour,
// and appends their squares to gone.
func vanish(cells []byte, width int, gone []int) []int {
	for i, c := range cells {
		if isGem(c) && (cells[i-1] == c || cells[i+1] == c || cells[i-width] == c || cells[i+width] == c) {
			gone = append(gone, i)
		}
	}
	for _, i := range gone {
		cells[i] = Floor
	}
	return gone
}
