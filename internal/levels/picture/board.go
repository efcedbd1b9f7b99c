package picture

import (
	"fmt"
	"io"
	"strings"

	"github.com/fangems/fangems/engine"
)

// square is the side of one, in pixels. The shapes below are drawn for this size.
const square = 20

// A palette colours a board.
type palette struct {
	wall, floor string
	pieces      map[byte]string
}

var (
	dark  = palette{"#4b5778", "#0c101a", map[byte]string{'1': "#ff6b6b", '2': "#4ade80", '3': "#5c9dff", engine.Flyer: "#c3cadb"}}
	light = palette{"#b9bfcd", "#fff", map[byte]string{'1': "#e5383f", '2': "#1a9c48", '3': "#2468f0", engine.Flyer: "#4b5778"}}
)

// shapes are drawn about their centres. They tell the pieces apart without colour.
var shapes = map[byte]struct{ id, outline string }{
	'1':          {"circle", `<circle r="7"/>`},
	'2':          {"triangle", `<path d="M0-7.5 7.8 6.5H-7.8z"/>`},
	'3':          {"diamond", `<path d="M0-8.3 7.3 0 0 8.3-7.3 0z"/>`},
	engine.Flyer: {"flyer", `<path fill-rule="evenodd" d="M-6.5-6.5h13v13h-13zM-3.5-3.5h7v7h-7z"/>`},
}

// writeShapes defines what [writePieces] uses.
func (p palette) writeShapes(out io.Writer) {
	for _, piece := range []byte("123@") {
		fmt.Fprintf(out, `<g id="%s" fill="%s">%s</g>`+"\n", shapes[piece].id, p.pieces[piece], shapes[piece].outline)
	}
}

func (p palette) writeWalls(out io.Writer, board engine.Board) {
	fmt.Fprintf(out, `<rect width="%d" height="%d" rx="6" fill="%s"/><path fill="%s" d="`,
		board.Width()*square, board.Height()*square, p.wall, p.floor)
	for row, text := range board.Rows() {
		for column := 0; column < len(text); column++ {
			if run := strings.IndexByte(text[column:], engine.Wall); run > 0 {
				fmt.Fprintf(out, "M%d %dh%dv%dh-%[3]dz", column*square, row*square, run*square, square)
				column += run
			}
		}
	}
	fmt.Fprint(out, `"/>`)
}

func writePieces(out io.Writer, board engine.Board) {
	for row, text := range board.Rows() {
		for column := range len(text) {
			if shape, ok := shapes[text[column]]; ok {
				writeUse(out, shape.id, engine.Point{Row: row, Column: column})
			}
		}
	}
}

func writeUse(out io.Writer, id string, at engine.Point) {
	x, y := centre(at)
	fmt.Fprintf(out, `<use href="#%s" x="%d" y="%d"/>`, id, x, y)
}

func centre(p engine.Point) (x, y int) { return p.Column*square + square/2, p.Row*square + square/2 }
