package corpus

import (
	"bytes"
	"math"
	"slices"

	"github.com/fangems/fangems/engine"
)

// outside marks the floor that is joined to the rim of a canvas.
const outside = 0

// A canvas is a drawing with a rim of floor, in which inside is told from outside.
//
//	   ####       #######
//	####1 #       ####1 #
//	#   # #   is  #   # #
//	# 1   #       # 1   #
//	#######       #######
type canvas struct {
	cells []byte
	width int // with the rim
}

func newCanvas(height, width int) *canvas {
	return &canvas{cells: bytes.Repeat([]byte{engine.Floor}, (height+2)*(width+2)), width: width + 2}
}

func (c *canvas) draw(at engine.Point, text []byte) {
	copy(c.cells[(at.Row+1)*c.width+at.Column+1:], text)
}

func (c *canvas) onRim(i int) bool {
	return i < c.width || i >= len(c.cells)-c.width || i%c.width == 0 || i%c.width == c.width-1
}

// flood marks the outside, and returns a gap if that reaches a piece. Pieces
// slide along rows and columns, so walls that meet at a corner hold.
func (c *canvas) flood() (gap engine.Point, open bool) {
	outward := make([]int, len(c.cells)) // the next cell on the shortest way to the rim
	var queue []int
	for i := range c.cells {
		if c.onRim(i) {
			c.cells[i] = outside
			queue = append(queue, i)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		for _, next := range [...]int{at - c.width, at - 1, at + 1, at + c.width} {
			if next < 0 || next >= len(c.cells) || c.cells[next] == outside || c.cells[next] == engine.Wall {
				continue
			}
			outward[next] = at
			if c.cells[next] != engine.Floor {
				return c.gap(next, outward), true
			}
			c.cells[next] = outside
			queue = append(queue, next)
		}
	}
	return gap, false
}

// gap finds where a piece gets out: on its way, the narrowest place from which the rim is in sight.
func (c *canvas) gap(piece int, outward []int) engine.Point {
	gap, narrowest := piece, math.MaxInt
	for at := piece; !c.onRim(at); at = outward[at] {
		across, down := c.passage(at, 1), c.passage(at, c.width)
		if width := min(across, down); max(across, down) == math.MaxInt && width < math.MaxInt && width <= narrowest {
			gap, narrowest = at, width
		}
	}
	return engine.Point{Row: gap/c.width - 1, Column: gap%c.width - 1}
}

// passage is the distance between the walls on both sides of a cell, or math.MaxInt if a side is open.
func (c *canvas) passage(at, step int) (width int) {
	for _, step := range [...]int{step, -step} {
		for i := at; c.cells[i] != engine.Wall; i += step {
			if c.onRim(i) {
				return math.MaxInt
			}
			width++
		}
	}
	return width
}

// rows returns a closed drawing with wall for what lies outside.
func (c *canvas) rows() (rows []string) {
	filled := bytes.ReplaceAll(c.cells, []byte{outside}, []byte{engine.Wall})
	for row := range slices.Chunk(filled[c.width:len(filled)-c.width], c.width) {
		rows = append(rows, string(row[1:c.width-1]))
	}
	return rows
}
