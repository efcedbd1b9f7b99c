package picture

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fangems/fangems/engine"
)

// TextOptions say what the screen can show.
type TextOptions struct {
	Columns int  // its width; frames stand side by side as far as they fit
	Colour  bool // otherwise boards are in the characters of a file, with '*' where a gem vanishes
}

// A frame is one board of the text, with the step that it shows, if any.
type frame struct {
	label     string
	board     engine.Board
	step      *step
	vanishing bool
}

func (r *Replay) frames() []frame {
	frames := []frame{{label: "start", board: r.start}}
	for i := range r.steps {
		step := &r.steps[i]
		frames = append(frames, frame{label: step.label(), board: step.Slid, step: step})
		if n := len(step.Vanished); n > 0 {
			frames = append(frames, frame{label: fmt.Sprintf("%d vanish", n), board: step.Slid, step: step, vanishing: true})
		}
	}
	if len(r.steps) > 0 {
		frames = append(frames, frame{label: r.outcome(), board: r.end})
	}
	return frames
}

// WriteText draws a frame for each slide and each vanishing.
func (r *Replay) WriteText(w io.Writer, options TextOptions) error {
	const gap = 2
	frames := r.frames()
	boardWidth := r.start.Width()
	if options.Colour {
		boardWidth *= 2 // a character is about half as wide as it is high
	}
	width := boardWidth
	for _, f := range frames {
		width = max(width, len(f.label))
	}
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, r.Title)
	for strip := range slices.Chunk(frames, max((options.Columns+gap)/(width+gap), 1)) {
		var labels strings.Builder
		for _, f := range strip {
			fmt.Fprintf(&labels, "%-*s", width+gap, f.label)
		}
		fmt.Fprintf(out, "\n%s\n", strings.TrimRight(labels.String(), " "))
		for row := range r.start.Height() {
			cells := make([]string, len(strip))
			for i, f := range strip {
				cells[i] = f.row(row, options.Colour)
			}
			fmt.Fprintln(out, strings.Join(cells, strings.Repeat(" ", width+gap-boardWidth)))
		}
	}
	if options.Colour {
		fmt.Fprintln(out)
		for _, key := range [...]struct{ piece, name string }{{"1", "gem 1"}, {"2", "gem 2"}, {"3", "gem 3"}, {"@", "flyer"}} {
			fmt.Fprintf(out, "%s%s %s  ", colouredPiece(key.piece[0], ""), reset, key.name)
		}
		fmt.Fprintf(out, "%s%s vanishes\n", colouredPiece('1', burst), reset)
	}
	return out.Flush()
}

// The board brings its own background, so that it looks the same on light and dark screens.
const (
	reset      = "\x1b[0m"
	wallStyle  = "\x1b[48;5;60m"
	floorStyle = "\x1b[48;5;234m"
	trailStyle = floorStyle + "\x1b[38;5;243m"
	burst      = "✶"
)

func colouredPiece(piece byte, shape string) string {
	look := map[byte]struct{ colour, shape string }{
		'1': {"203", "●"}, '2': {"77", "▲"}, '3': {"69", "◆"}, engine.Flyer: {"252", "□"},
	}[piece]
	if shape == "" {
		shape = look.shape
	}
	return floorStyle + "\x1b[38;5;" + look.colour + "m" + shape + " "
}

func (f frame) row(row int, colour bool) string {
	var text strings.Builder
	for column := range f.board.Width() {
		at := engine.Point{Row: row, Column: column}
		piece := f.board.At(at)
		gone := f.vanishing && slices.Contains(f.step.Vanished, at)
		switch {
		case !colour && gone:
			text.WriteByte('*')
		case !colour:
			text.WriteByte(piece)
		case gone:
			text.WriteString(colouredPiece(piece, burst))
		case piece == engine.Wall:
			text.WriteString(wallStyle + "  ")
		case piece != engine.Floor:
			text.WriteString(colouredPiece(piece, ""))
		case f.step != nil && !f.vanishing && f.step.crossed(at):
			text.WriteString(trailStyle + map[byte]string{'D': "↓ ", 'L': "← ", 'R': "→ ", 'U': "↑ "}[f.step.move])
		default:
			text.WriteString(floorStyle + "  ")
		}
	}
	if colour {
		text.WriteString(reset)
	}
	return text.String()
}

// crossed reports whether some piece passed over a square.
func (s step) crossed(at engine.Point) bool {
	between := func(a, x, b int) bool { return min(a, b) <= x && x <= max(a, b) }
	return slices.ContainsFunc(s.Slides, func(slide engine.Slide) bool {
		return between(slide.From.Row, at.Row, slide.To.Row) && between(slide.From.Column, at.Column, slide.To.Column)
	})
}
