package generate

import (
	"bytes"
	"slices"
	"strings"

	"github.com/fangems/fangems/engine"
)

// A grid is the squares of a board that is being made, row after row.
type grid struct {
	cells []byte
	width int
}

// room returns the walls that a candidate starts from: its template's, or a border.
func (s Shape) room(random *splitMix, index int64) grid {
	if len(s.Templates) > 0 {
		g := gridOf(s.Templates[s.turn(index)])
		for at, cell := range g.cells {
			if cell != engine.Wall {
				g.cells[at] = engine.Floor
			}
		}
		return g
	}
	height := random.pick(s.Height, 0, s.Height.Max)
	width := random.pick(s.Width, 0, s.Width.Max)
	g := grid{cells: bytes.Repeat([]byte{engine.Wall}, height*width), width: width}
	for row := 1; row < height-1; row++ {
		for at := row*width + 1; at < (row+1)*width-1; at++ {
			g.cells[at] = engine.Floor
		}
	}
	return g
}

func gridOf(b engine.Board) grid {
	return grid{cells: []byte(strings.Join(b.Rows(), "")), width: b.Width()}
}

// floor lists the empty squares in reading order.
func (g grid) floor() []int {
	squares := make([]int, 0, len(g.cells))
	for at, cell := range g.cells {
		if cell == engine.Floor {
			squares = append(squares, at)
		}
	}
	return squares
}

func (g grid) neighbours(at int) [4]int { return [4]int{at - 1, at + 1, at - g.width, at + g.width} }

// beside reports whether a piece lies next to a square.
func (g grid) beside(at int, piece byte) bool {
	return g.cells[at-1] == piece || g.cells[at+1] == piece || g.cells[at-g.width] == piece || g.cells[at+g.width] == piece
}

// touches reports whether a square holds a gem with a neighbour of its own colour.
func (g grid) touches(at int) bool { return isGem(g.cells[at]) && g.beside(at, g.cells[at]) }

func isGem(piece byte) bool { return '1' <= piece && piece <= '3' }

func (g grid) swap(a, b int) { g.cells[a], g.cells[b] = g.cells[b], g.cells[a] }

func (g grid) board() engine.Board {
	text := string(g.cells)
	rows := make([]string, 0, engine.MaxLongSide)
	for at := 0; at < len(text); at += g.width {
		rows = append(rows, text[at:][:g.width])
	}
	board, _ := engine.NewBoard(rows...) // the border is whole, and the shape's size is valid
	return board
}

// fill puts pieces on a room's floor. It fails if some gem finds no square where
// it touches none of its colour.
func (s Shape) fill(g grid, random *splitMix) bool {
	squares := g.floor()
	free := slices.Clone(squares)
	area := len(free)
	wallRange, gemRange, colourRange, flyerRange := s.ranges(area)
	gems := random.pick(gemRange, s.leastGems(), area-least(s.Walls, 0)-least(s.Flyers, 0))
	colours := random.pick(colourRange, 1, gems/gemsPerColour)
	walls := random.pick(wallRange, 0, area-gems-least(s.Flyers, 0))
	flyers := random.pick(flyerRange, 0, area-gems-walls)

	place := func(piece byte, apart bool) bool {
		for untried := len(free); untried > 0; untried-- {
			i := random.below(untried)
			at := free[i]
			if apart && g.beside(at, piece) {
				free[i], free[untried-1] = free[untried-1], free[i]
				continue
			}
			g.cells[at] = piece
			free[i] = free[len(free)-1]
			free = free[:len(free)-1]
			return true
		}
		return false
	}
	for i := range gems {
		colour := i / gemsPerColour
		if colour >= colours {
			colour = random.below(colours)
		}
		placed := place(byte('1'+colour), true)
		if !placed {
			return false
		}
	}
	for range walls {
		place(engine.Wall, false)
	}
	for range flyers {
		place(engine.Flyer, false)
	}
	if s.arranges() {
		g.arrange(squares, random.pick(*s.Cascade, 0, gems/gemsPerRound), random)
	}
	return true
}
