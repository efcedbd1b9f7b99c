package engine

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/puzzle"
)

// This file is the rules, written once and plainly. Every fast path is tested
// against it, and every solution is replayed under it.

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
	g := newGame(b, nil, nil)
	for i := range len(moves) {
		g = g.play(moves[i])
	}
	return g.board(), nil
}

// Steps plays one move and returns each step of its cascade.
func (b Board) Steps(move byte) ([]Step, error) {
	if err := checkMoves(string([]byte{move})); err != nil {
		return nil, err
	}
	var steps []Step
	for {
		var step Step
		g := newGame(b, nil, nil)
		before := slices.Clone(g.pieces)
		g.slide(move)
		for i, p := range g.pieces {
			if p.at != before[i].at {
				step.Slides = append(step.Slides, Slide{From: b.point(int(before[i].at)), To: b.point(int(p.at))})
			}
		}
		if g.step(move) > 0 {
			slices.Reverse(step.Slides) // the pieces in front come first
		}
		step.Slid = g.board()
		step.After = g.vanish().board()
		for i := range len(b.cells) {
			if step.Slid.cells[i] != step.After.cells[i] {
				step.Vanished = append(step.Vanished, b.point(i))
			}
		}
		steps = append(steps, step)
		if step.Vanished == nil {
			return steps, nil
		}
		b = step.After
	}
}

func checkMoves(moves string) error {
	for i, move := range moves {
		if !strings.ContainsRune(puzzle.Letters, move) {
			return fmt.Errorf("move %d is %q, not one of D, L, R and U", i+1, move)
		}
	}
	return nil
}

// A game is a board in play.
type game struct {
	cells  []byte
	width  int
	pieces []piece // all that are on the cells
}

// A piece is a gem or a flyer.
type piece struct {
	at, to int16 // its cell, and where slide is taking it
	kind   byte
}

// newGame lists the pieces in reading order. It uses the memory of cells and pieces, which may be nil.
func newGame(b Board, cells []byte, pieces []piece) game {
	pieces = pieces[:0]
	for start := 0; start < len(b.cells); start += 64 {
		// Where the pieces are cannot be predicted, so they are first marked with no branch.
		var marks uint64
		for i := min(start+64, len(b.cells)) - 1; i >= start; i-- {
			marks = marks<<1 | uint64(kernel.OneIf(b.cells[i] > Wall)) // only Floor is less
		}
		for ; marks != 0; marks &= marks - 1 {
			at := start + bits.TrailingZeros64(marks)
			pieces = append(pieces, piece{at: int16(at), kind: b.cells[at]})
		}
	}
	return game{cells: append(cells[:0], b.cells...), width: b.width, pieces: pieces}
}

func (g game) board() Board { return Board{cells: string(g.cells), width: g.width} }

// step is the distance from a cell to the next in the direction of a move.
func (g game) step(move byte) int {
	return [...]int{g.width, -1, 1, -g.width}[puzzle.MoveCodes[move]-1]
}

// play makes one move: slide and vanish, until nothing vanishes.
func (g game) play(move byte) game {
	for {
		before := len(g.pieces)
		g.slide(move)
		g = g.vanish()
		if len(g.pieces) == before {
			return g
		}
	}
}

// slide moves every piece until a wall or a stopped piece blocks it. So each goes
// as many squares as there are empty ones between it and the wall ahead.
func (g game) slide(move byte) {
	step := g.step(move)
	for i, p := range g.pieces {
		empty := 0
		for ahead := int(p.at) + step; g.cells[ahead] != Wall; ahead += step {
			empty += kernel.OneIf(g.cells[ahead] == Floor)
		}
		g.pieces[i].to = p.at + int16(empty*step)
	}
	for _, p := range g.pieces {
		g.cells[p.at] = Floor
	}
	for i, p := range g.pieces {
		g.cells[p.to] = p.kind
		g.pieces[i].at = p.to
	}
}

// vanish removes, all at once, every gem with a neighbour of its own colour.
func (g game) vanish() game {
	cells := g.cells
	kept := len(g.pieces) // the pieces that vanish are moved to the back
	for i, p := range slices.Backward(g.pieces) {
		at, c := int(p.at), p.kind
		touches := cells[at-1] == c || cells[at+1] == c || cells[at-g.width] == c || cells[at+g.width] == c
		if touches && c != Flyer {
			kept--
			g.pieces[i], g.pieces[kept] = g.pieces[kept], p
		}
	}
	for _, p := range g.pieces[kept:] {
		cells[p.at] = Floor
	}
	g.pieces = g.pieces[:kept]
	return g
}

func (g game) cleared() bool {
	return !slices.ContainsFunc(g.pieces, func(p piece) bool { return puzzle.IsGem(p.kind) })
}
