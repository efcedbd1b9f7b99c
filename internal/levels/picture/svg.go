package picture

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/fangems/fangems/engine"
)

// Lengths in the SVG, in pixels. The shapes below are drawn for this size of square.
const (
	square      = 20
	margin      = 20
	panelGap    = 16
	titleHeight = 28
	labelHeight = 24
	labelWidth  = 112 // of the longest
	pageWidth   = 920 // that the panels wrap at
)

// The picture brings its own background, so that it looks the same on light and dark pages.
const (
	cardColour  = "#161b29"
	edgeColour  = "#39425c"
	wallColour  = "#4b5778"
	floorColour = "#0c101a"
	textColour  = "#e8ecf6"
	quietColour = "#9aa5c0"
)

// A look is how a kind of piece is drawn, about its centre.
type look struct{ id, colour, shape string }

func lookOf(piece byte) look {
	switch piece {
	case '1':
		return look{"circle", "#ff6b6b", `<circle r="7"/>`}
	case '2':
		return look{"triangle", "#4dd0f5", `<path d="M0-7.5 7.8 6.5H-7.8z"/>`}
	case '3':
		return look{"diamond", "#ffd23f", `<path d="M0-8.3 7.3 0 0 8.3-7.3 0z"/>`}
	}
	return look{"flyer", "#c3cadb", `<path d="M-6.5-6.5h13v13h-13z"/><path fill="` + floorColour + `" d="M-3.5-3.5h7v7h-7z"/>`}
}

// A page is a card with a title, and panels of one size in rows.
type page struct {
	title         string
	panels        int
	width, height int // of the largest board, in squares
}

func (p page) across() int { return max(p.width*square, labelWidth) + panelGap }
func (p page) down() int   { return p.height*square + labelHeight + panelGap }

// grid makes the rows as even as they can be.
func (p page) grid() (rows, columns int) {
	fitting := max((pageWidth-2*margin+panelGap)/p.across(), 1)
	rows = (p.panels + fitting - 1) / fitting
	return rows, (p.panels + rows - 1) / rows
}

// begin writes all that comes before the panels. The definitions include shared, if it is a board.
func (p page) begin(out io.Writer, shared engine.Board) {
	rows, columns := p.grid()
	title := fmt.Sprintf("%.100s", p.title)
	width := 2*margin + max(columns*p.across()-panelGap, 9*utf8.RuneCountInString(title))
	height := 2*margin + titleHeight + rows*p.down() - panelGap

	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img"`+
		` font-family="system-ui,-apple-system,'Segoe UI',Helvetica,Arial,sans-serif" font-size="13">`+"\n<title>%s</title>\n", width, height, escape(p.title))
	fmt.Fprint(out, "<defs>")
	if shared != (engine.Board{}) {
		fmt.Fprint(out, `<g id="board">`)
		writeWalls(out, shared)
		fmt.Fprintln(out, "</g>")
	}
	writeShapes(out)
	fmt.Fprintln(out, "</defs>")
	fmt.Fprintf(out, `<rect x=".5" y=".5" width="%d" height="%d" rx="12" fill="%s" stroke="%s"/>`+"\n", width-1, height-1, cardColour, edgeColour)
	fmt.Fprintf(out, `<text x="%d" y="%d" font-size="15" font-weight="600" fill="%s">%s</text>`+"\n", margin, margin+13, textColour, escape(title))
}

// beginPanel opens a group whose origin is the top left of the panel's board.
func (p page) beginPanel(out io.Writer, i int) {
	_, columns := p.grid()
	fmt.Fprintf(out, `<g transform="translate(%d %d)">`, margin+i%columns*p.across(), margin+titleHeight+labelHeight+i/columns*p.down())
}

// WriteSVG draws a panel for the start, for each step and for the end. In a
// step's, each piece trails the path that it slid along, and the gems that
// then vanish are in a burst.
func (r *Replay) WriteSVG(w io.Writer) error {
	panels := 1
	if len(r.steps) > 0 {
		panels = len(r.steps) + 2
	}
	p := page{title: r.Title, panels: panels, width: r.start.Width(), height: r.start.Height()}
	out := bufio.NewWriter(w)
	p.begin(out, r.start)
	for i := range panels {
		p.beginPanel(out, i)
		fmt.Fprint(out, `<use href="#board"/>`)
		switch i {
		case 0:
			writeLabel(out, "start", "")
			writePieces(out, r.start)
		case panels - 1:
			writeLabel(out, r.Outcome(), "")
			writePieces(out, r.end)
		default:
			r.steps[i-1].writeSVG(out)
		}
		fmt.Fprintln(out, "</g>")
	}
	fmt.Fprintln(out, "</svg>")
	return out.Flush()
}

func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a builder takes anything
	return escaped.String()
}

func writeWalls(out io.Writer, board engine.Board) {
	fmt.Fprintf(out, `<rect width="%d" height="%d" rx="6" fill="%s"/><path fill="%s" d="`,
		board.Width()*square, board.Height()*square, wallColour, floorColour)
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

func writeShapes(out io.Writer) {
	for _, piece := range []byte("123@") {
		l := lookOf(piece)
		fmt.Fprintf(out, `<g id="%s" fill="%s">%s</g>`+"\n", l.id, l.colour, l.shape)
	}
	fmt.Fprintln(out, `<path id="burst" fill="#fff" d="M0-16 4.2-10.2 11.3-11.3 10.2-4.2 16 0 10.2 4.2 11.3 11.3 4.2 10.2 0 16-4.2 10.2-11.3 11.3-10.2 4.2-16 0-10.2-4.2-11.3-11.3-4.2-10.2z"/>`)
	fmt.Fprint(out, `<circle id="core" r="10" fill="`+floorColour+`"/>`)
}

func writeLabel(out io.Writer, label, remark string) {
	fmt.Fprintf(out, `<text y="-8" fill="%s" font-weight="600">%s`, textColour, label)
	if remark != "" {
		fmt.Fprintf(out, `<tspan dx="7" fill="%s" font-weight="400">%s</tspan>`, quietColour, remark)
	}
	fmt.Fprint(out, "</text>")
}

func centre(p engine.Point) (x, y int) { return p.Column*square + square/2, p.Row*square + square/2 }

func writeUse(out io.Writer, id string, at engine.Point) {
	x, y := centre(at)
	fmt.Fprintf(out, `<use href="#%s" x="%d" y="%d"/>`, id, x, y)
}

func writePieces(out io.Writer, board engine.Board) {
	for row, text := range board.Rows() {
		for column := range len(text) {
			if text[column] != engine.Wall && text[column] != engine.Floor {
				writeUse(out, lookOf(text[column]).id, engine.Point{Row: row, Column: column})
			}
		}
	}
}

func (s step) writeSVG(out io.Writer) {
	remark := ""
	if n := len(s.Vanished); n > 0 {
		remark = fmt.Sprintf("%d vanish", n)
	}
	writeLabel(out, s.label(), remark)
	for _, slide := range s.Slides {
		// A wedge, from a point where the piece was to nearly its width where it is.
		const half = 5
		fromX, fromY := centre(slide.From)
		x, y := centre(slide.To)
		d := s.direction()
		fmt.Fprintf(out, `<path d="M%d %dL%d %d %d %dz" fill="%s" opacity=".4"/>`, fromX-half*d.Column, fromY-half*d.Row,
			x+half*d.Row, y+half*d.Column, x-half*d.Row, y-half*d.Column, lookOf(s.Slid.At(slide.To)).colour)
	}
	// Every burst comes before any of their dark centres, so that touching ones share an outline.
	for _, id := range [...]string{"burst", "core"} {
		for _, at := range s.Vanished {
			writeUse(out, id, at)
		}
	}
	writePieces(out, s.Slid)
}
