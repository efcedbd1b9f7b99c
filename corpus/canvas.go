package corpus

import (
	"bytes"
	"math"
	"slices"

	"github.com/fangems/fangems/engine"
)

// A stroke is one row of a drawing, from its first wall to its last.
type stroke struct {
	left int
	text []byte
}

func newStroke(indent int, text []byte) stroke {
	drawn := bytes.TrimLeft(text, " .")
	return stroke{left: indent + len(text) - len(drawn), text: bytes.TrimRight(drawn, " .")}
}

func (s stroke) right() int { return s.left + len(s.text) }

func (s stroke) spansAs(other stroke) bool { return s.left == other.left && s.right() == other.right() }

// span returns the columns that a drawing takes.
func span(strokes []stroke) (left, width int) {
	left = math.MaxInt
	right := 0
	for _, s := range strokes {
		left = min(left, s.left)
		right = max(right, s.right())
	}
	return left, right - left
}

func hasPiece(text []byte) bool { return bytes.ContainsAny(text, "123@") }

// outside marks the floor that is joined to the edge of a canvas.
const outside = 0

// A canvas is a drawing with a rim of floor, in which inside is told from outside.
//
//	   ####       #######
//	####1 #       ####1 #
//	#   # #   is  #   # #
//	# 1   #       # 1   #
//	#######       #######
type canvas struct {
	cells  []byte
	width  int   // with the rim
	from   []int // for a cell outside, the next on the shortest way to the rim
	escape int   // the piece that is nearest to the outside; 0 if none can get there
}

// newCanvas returns nil unless the strokes fit a board, none is empty, and they hold a piece or enclose floor.
func newCanvas(strokes []stroke) *canvas {
	left, width := span(strokes)
	if !fits(len(strokes), width) || slices.ContainsFunc(strokes, func(s stroke) bool { return len(s.text) == 0 }) {
		return nil
	}
	c := &canvas{width: width + 2}
	c.cells = bytes.Repeat([]byte{engine.Floor}, c.width*(len(strokes)+2))
	for i, s := range strokes {
		copy(c.cells[(i+1)*c.width+1+s.left-left:], bytes.ReplaceAll(s.text, []byte("."), []byte(" ")))
	}
	c.flood()
	if !bytes.ContainsAny(c.cells, " 123@") {
		return nil
	}
	return c
}

// closed reports whether the walls keep every piece in. The nil canvas is not.
func (c *canvas) closed() bool { return c != nil && c.escape == 0 }

func (c *canvas) onRim(i int) bool {
	return i < c.width || i >= len(c.cells)-c.width || i%c.width == 0 || i%c.width == c.width-1
}

// flood marks the outside. Pieces slide along rows and columns, so walls that meet at a corner hold.
func (c *canvas) flood() {
	c.from = make([]int, len(c.cells))
	queue := make([]int, 0, len(c.cells))
	for i := range c.cells {
		if c.onRim(i) {
			c.cells[i] = outside
			queue = append(queue, i)
		}
	}
	for head := 0; head < len(queue); head++ {
		at := queue[head]
		for _, next := range [...]int{at - c.width, at - 1, at + 1, at + c.width} {
			if next < 0 || next >= len(c.cells) || c.cells[next] == outside || c.cells[next] == engine.Wall {
				continue
			}
			c.from[next] = at
			if c.cells[next] != engine.Floor {
				c.escape = next
				return
			}
			c.cells[next] = outside
			queue = append(queue, next)
		}
	}
}

// rows returns a closed drawing with wall for what lies outside.
func (c *canvas) rows() (rows []string) {
	filled := bytes.ReplaceAll(c.cells, []byte{outside}, []byte{engine.Wall})
	for row := range slices.Chunk(filled[c.width:len(filled)-c.width], c.width) {
		rows = append(rows, string(row[1:c.width-1]))
	}
	return rows
}

// gap finds where a piece gets out: on its way, the narrowest place from which the rim is in sight.
func (c *canvas) gap() engine.Point {
	gap, narrowest := c.escape, math.MaxInt
	for at := c.escape; !c.onRim(at); at = c.from[at] {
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

// flaws reports whether a closed drawing has walls that meet only at a corner,
// and whether it has outer walls that bound nothing.
func (c *canvas) flaws() (corner, stub bool) {
	for at, cell := range c.cells {
		if cell == outside {
			continue
		}
		var seesInside, seesOutside bool
		for _, step := range [...]int{1, c.width - 1, c.width, c.width + 1} {
			for _, near := range [...]byte{c.cells[at-step], c.cells[at+step]} {
				seesOutside = seesOutside || near == outside
				seesInside = seesInside || near != outside && near != engine.Wall
			}
		}
		corner = corner || cell != engine.Wall && seesOutside
		stub = stub || cell == engine.Wall && seesOutside && !seesInside
	}
	return corner, stub
}
