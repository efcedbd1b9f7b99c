package picture

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strconv"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/progress"
)

// letterWidth is about how wide a label's letters are, in pixels.
const letterWidth = 8

// WriteSheet draws a contact sheet in SVG: the start of each case of one file,
// under its id or its number and the length of its answer. There must be at least one.
func WriteSheet(w io.Writer, answers []corpus.Answer) error {
	p := page{title: sheetTitle(answers), panels: len(answers)}
	for _, a := range answers {
		label := letterWidth * (len([]rune(name(a))) + 1 + len(verdict(a)))
		p.width = max(p.width, a.Board.Width(), (label+square-1)/square)
		p.height = max(p.height, a.Board.Height())
	}

	out := bufio.NewWriter(w)
	p.begin(out, engine.Board{})
	for i, a := range answers {
		p.beginPanel(out, i)
		writeLabel(out, escape(name(a)), verdict(a))
		dark.writeWalls(out, a.Board)
		writePieces(out, a.Board)
		fmt.Fprintln(out, "</g>")
	}
	fmt.Fprintln(out, "</svg>")
	return out.Flush()
}

func sheetTitle(answers []corpus.Answer) string {
	first, last := answers[0], answers[len(answers)-1]
	if len(answers) == 1 {
		return fmt.Sprintf("%s, case %d", filepath.Base(first.File), first.Number)
	}
	return fmt.Sprintf("%s, cases %d to %d", filepath.Base(first.File), first.Number, last.Number)
}

// name is a case's id, cut short if it is long, or else its number.
func name(a corpus.Answer) string {
	const longest = 24
	if a.ID == "" {
		return strconv.Itoa(a.Number)
	}
	id := a.ID
	_ = json.Unmarshal([]byte(a.ID), &id) // what is not a string stays as it is
	if letters := []rune(id); len(letters) > longest {
		return string(letters[:longest-1]) + "…"
	}
	return id
}

func verdict(a corpus.Answer) string {
	if a.Status == corpus.Solved {
		return progress.Count(int64(len(a.Moves)), "move")
	}
	return string(a.Status)
}
