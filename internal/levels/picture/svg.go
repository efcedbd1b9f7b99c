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

// Lengths in the SVG, in pixels.
const (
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
	textColour  = "#e8ecf6"
	quietColour = "#9aa5c0"
)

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
		dark.writeWalls(out, shared)
		fmt.Fprintln(out, "</g>")
	}
	dark.writeShapes(out)
	fmt.Fprintln(out, `<path id="burst" fill="#fff" d="M0-16 4.2-10.2 11.3-11.3 10.2-4.2 16 0 10.2 4.2 11.3 11.3 4.2 10.2 0 16-4.2 10.2-11.3 11.3-10.2 4.2-16 0-10.2-4.2-11.3-11.3-4.2-10.2z"/>`)
	fmt.Fprintf(out, `<circle id="core" r="10" fill="%s"/></defs>`+"\n", dark.floor)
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
			writeLabel(out, r.outcome(), "")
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

func writeLabel(out io.Writer, label, remark string) {
	fmt.Fprintf(out, `<text y="-8" fill="%s" font-weight="600">%s`, textColour, label)
	if remark != "" {
		fmt.Fprintf(out, `<tspan dx="7" fill="%s" font-weight="400">%s</tspan>`, quietColour, remark)
	}
	fmt.Fprint(out, "</text>")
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
			x+half*d.Row, y+half*d.Column, x-half*d.Row, y-half*d.Column, dark.pieces[s.Slid.At(slide.To)])
	}
	// Every burst comes before any of their dark centres, so that touching ones share an outline.
	for _, id := range [...]string{"burst", "core"} {
		for _, at := range s.Vanished {
			writeUse(out, id, at)
		}
	}
	writePieces(out, s.Slid)
}
