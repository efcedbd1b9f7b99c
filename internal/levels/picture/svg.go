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

// WriteSVG draws a panel for the start, for each step and for the end. In a
// step's, each piece trails the path that it slid along, and the gems that
// then vanish are in a burst.
func (r *Replay) WriteSVG(w io.Writer) error {
	panels := 1
	if len(r.steps) > 0 {
		panels = len(r.steps) + 2
	}
	across := max(r.start.Width()*square, labelWidth) + panelGap
	down := r.start.Height()*square + labelHeight + panelGap
	fitting := max((pageWidth-2*margin+panelGap)/across, 1)
	rows := (panels + fitting - 1) / fitting
	columns := (panels + rows - 1) / rows // as even as the rows can be
	title := fmt.Sprintf("%.100s", r.Title)
	width := 2*margin + max(columns*across-panelGap, 9*utf8.RuneCountInString(title))
	height := 2*margin + titleHeight + rows*down - panelGap

	out := bufio.NewWriter(w)
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img"`+
		` font-family="system-ui,-apple-system,'Segoe UI',Helvetica,Arial,sans-serif" font-size="13">`+"\n<title>%s</title>\n", width, height, escape(r.Title))
	r.writeDefinitions(out)
	fmt.Fprintf(out, `<rect x=".5" y=".5" width="%d" height="%d" rx="12" fill="%s" stroke="%s"/>`+"\n", width-1, height-1, cardColour, edgeColour)
	fmt.Fprintf(out, `<text x="%d" y="%d" font-size="15" font-weight="600" fill="%s">%s</text>`+"\n", margin, margin+13, textColour, escape(title))
	for i := range panels {
		fmt.Fprintf(out, `<g transform="translate(%d %d)"><use href="#board"/>`, margin+i%columns*across, margin+titleHeight+labelHeight+i/columns*down)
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

func (r *Replay) writeDefinitions(out io.Writer) {
	fmt.Fprintf(out, `<defs><g id="board"><rect width="%d" height="%d" rx="6" fill="%s"/><path fill="%s" d="`,
		r.start.Width()*square, r.start.Height()*square, wallColour, floorColour)
	for row, text := range r.start.Rows() {
		for column := 0; column < len(text); column++ {
			if run := strings.IndexByte(text[column:], engine.Wall); run > 0 {
				fmt.Fprintf(out, "M%d %dh%dv%dh-%[3]dz", column*square, row*square, run*square, square)
				column += run
			}
		}
	}
	fmt.Fprintln(out, `"/></g>`)
	for _, piece := range []byte("123@") {
		l := lookOf(piece)
		fmt.Fprintf(out, `<g id="%s" fill="%s">%s</g>`+"\n", l.id, l.colour, l.shape)
	}
	fmt.Fprintln(out, `<path id="burst" fill="#fff" d="M0-16 4.2-10.2 11.3-11.3 10.2-4.2 16 0 10.2 4.2 11.3 11.3 4.2 10.2 0 16-4.2 10.2-11.3 11.3-10.2 4.2-16 0-10.2-4.2-11.3-11.3-4.2-10.2z"/>`)
	fmt.Fprintln(out, `<circle id="core" r="10" fill="`+floorColour+`"/></defs>`)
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
