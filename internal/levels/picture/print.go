package picture

import (
	"bufio"
	"fmt"
	"io"
	"strconv"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
)

// printStyle leaves the size of the paper to the printer.
const printStyle = `@page { margin: 14mm; @bottom-center { content: counter(page) " of " counter(pages); font: 9pt sans-serif } }
body { max-width: 188mm; margin: 0 auto; background: #fff; color: #181c28; font: 10pt/1.4 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0 0 2mm; font-size: 14pt }
figure { display: inline-block; max-width: 100%; min-width: 30mm; margin: 0 5mm 6mm 0; vertical-align: top; break-inside: avoid }
figcaption { width: 0; min-width: 100%; font-weight: 600 }
figure::after { content: ""; display: block; height: 8mm; border-bottom: .2mm solid #7b8499 }
svg { display: block; max-width: 100%; height: auto }
#key { break-before: page }
table { width: 100%; border-collapse: collapse }
tr { break-inside: avoid }
th, td { padding: 1mm 4mm 1mm 0; border-bottom: .2mm solid #d5dae5; text-align: left; vertical-align: baseline }
tr > :not(:last-child) { width: 0; white-space: nowrap }
td:last-child { font-family: monospace; letter-spacing: .15em }`

const rules = "A move slides every piece down (D), left (L), right (R) or up (U) as far as it goes. Gems of one shape that then touch " +
	"side to side vanish, and the rest slide on. Hollow squares never vanish. Clear every gem in as few moves as you can."

// WritePrintedSheet writes the cases of one file as an HTML document to print:
// their boards, each whole on a page over a line to write on, and then, from a
// new page, the key to their answers. There must be at least one.
func WritePrintedSheet(w io.Writer, answers []corpus.Answer, maxMoves int) error {
	out := bufio.NewWriter(w)
	title := escape(sheetTitle(answers))
	fmt.Fprintf(out, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>%s</title>\n<style>\n%s\n</style>\n", title, printStyle)
	fmt.Fprintln(out, `<svg width="0" height="0" style="height: 0"><defs>`)
	light.writeShapes(out)
	fmt.Fprintf(out, "</defs></svg>\n<h1>%s</h1>\n<p>%s</p>\n", title, rules)
	for _, a := range answers {
		if a.Status != corpus.Invalid {
			writeFigure(out, printedName(a), a.Board)
		}
	}
	fmt.Fprintf(out, "<section id=\"key\">\n<h1>Answers to %s</h1>\n<table>\n<thead><tr><th>Board</th><th>Shortest</th><th>Moves</th></tr></thead>\n", title)
	for _, a := range answers {
		length := verdict(a)
		if a.Status == corpus.BeyondLimit {
			length = fmt.Sprintf("none within %d", maxMoves)
		}
		fmt.Fprintf(out, "<tr><td>%s</td><td>%s</td><td>%s</td></tr>\n", printedName(a), length, a.Moves)
	}
	fmt.Fprintln(out, "</table>\n</section>\n</html>")
	return out.Flush()
}

// printedName always has the number, since ids that are cut short may be alike.
func printedName(a corpus.Answer) string {
	if a.ID == "" {
		return strconv.Itoa(a.Number)
	}
	return fmt.Sprintf("%d. %s", a.Number, escape(name(a)))
}

// writeFigure rules the floor, so that squares can be counted on paper.
func writeFigure(out io.Writer, caption string, board engine.Board) {
	width, height := board.Width()*square, board.Height()*square
	fmt.Fprintf(out, `<figure><figcaption>%s</figcaption><svg width="%d" height="%d" viewBox="0 0 %[2]d %[3]d" role="img">`, caption, width, height)
	light.writeWalls(out, board)
	fmt.Fprintf(out, `<path stroke="%s" stroke-width=".5" d="`, light.wall)
	for x := square; x < width; x += square {
		fmt.Fprintf(out, "M%d 0V%d", x, height)
	}
	for y := square; y < height; y += square {
		fmt.Fprintf(out, "M0 %dH%d", y, width)
	}
	fmt.Fprint(out, `"/>`)
	writePieces(out, board)
	fmt.Fprintln(out, "</svg></figure>")
}
