package web

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/files"
)

const (
	maxFramesBody  = 1 << 20
	maxFramesMoves = 2000
)

type replayMove struct {
	Move  string       `json:"move"`
	Steps []replayStep `json:"steps"`
}

type replayStep struct {
	Slides   []replaySlide `json:"slides"`
	Vanished []square      `json:"vanished"`
	After    []string      `json:"after"`
}

type replaySlide struct {
	From square `json:"from"`
	To   square `json:"to"`
}

// A square is a row and a column, from 0.
type square [2]int

func squareAt(p engine.Point) square { return square{p.Row, p.Column} }

func (s *Server) frames(x *exchange, q *query) error {
	moves := q.values.Get("moves")
	if len(moves) > maxFramesMoves {
		return problemf(http.StatusBadRequest, "there are %d moves, and the limit is %d", len(moves), maxFramesMoves)
	}
	text, err := s.openText(x, min(s.config.MaxBody, maxFramesBody))
	if err != nil {
		return err
	}
	board, about, err := readFirstBoard(text)
	if err != nil {
		return err
	}
	end, err := board.Play(moves)
	if err != nil {
		return problemf(http.StatusBadRequest, "%v", err)
	}
	about.Cleared = end.Gems() == 0
	x.Header().Set("Content-Type", "application/json")
	return writeReplay(x, board, moves, about)
}

// A replaySummary is all of a reply but the board and its moves.
type replaySummary struct {
	Cleared  bool     `json:"cleared"`
	Cases    int      `json:"cases"`
	Fault    *problem `json:"fault,omitempty"` // the first that comes after the board
	Warnings []string `json:"warnings,omitempty"`
}

// readFirstBoard reads on to the end of the text, so that it can tell of the rest.
func readFirstBoard(text io.Reader) (engine.Board, replaySummary, error) {
	var (
		about replaySummary
		log   files.MessageLog
	)
	cases := corpus.NewReader(text, corpus.ReadOptions{Report: func(m corpus.Message) {
		log.Report(m)
		if !m.Warning && about.Fault == nil {
			about.Fault = &problem{status: http.StatusBadRequest, Message: m.String(), Line: m.Line, Column: m.Column, Case: m.Case}
		}
	}})
	first, err := cases.Next()
	if err != nil && !errors.Is(err, io.EOF) {
		return engine.Board{}, about, err
	}
	if first.Board == (engine.Board{}) {
		return engine.Board{}, about, cmp.Or(about.Fault, problemf(http.StatusBadRequest, "%v", corpus.ErrNoBoards))
	}
	for err == nil {
		about.Cases++
		_, err = cases.Next()
	}
	if input, ok := errors.AsType[*corpus.InputError](err); ok {
		about.Fault = cmp.Or(about.Fault, &problem{Message: input.Error(), Line: input.Line})
	} else if !errors.Is(err, io.EOF) {
		return engine.Board{}, about, err
	}
	about.Warnings = log.Warnings()
	return first.Board, about, nil
}

// writeReplay writes a board and all that some moves do to it, so that the page
// needs no rules. It goes a move at a time, since the whole can be tens of megabytes.
func writeReplay(to io.Writer, board engine.Board, moves string, about replaySummary) error {
	out := bufio.NewWriter(to)
	rows, err := json.Marshal(board.Rows())
	if err != nil {
		return err
	}
	fmt.Fprintf(out, `{"board":%s,"moves":[`, rows)
	for i := range len(moves) {
		steps, err := board.Steps(moves[i])
		if err != nil {
			return err
		}
		move := replayMove{Move: moves[i : i+1]}
		for _, step := range steps {
			move.Steps = append(move.Steps, newReplayStep(step))
			board = step.After
		}
		encoded, err := json.Marshal(move)
		if err != nil {
			return err
		}
		if i > 0 {
			fmt.Fprint(out, ",")
		}
		if _, err := out.Write(encoded); err != nil {
			return err
		}
	}
	summary, err := json.Marshal(about)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "],%s\n", summary[len("{"):])
	return out.Flush()
}

func newReplayStep(step engine.Step) replayStep {
	r := replayStep{Slides: make([]replaySlide, len(step.Slides)), Vanished: make([]square, len(step.Vanished)), After: step.After.Rows()}
	for i, slide := range step.Slides {
		r.Slides[i] = replaySlide{From: squareAt(slide.From), To: squareAt(slide.To)}
	}
	for i, p := range step.Vanished {
		r.Vanished[i] = squareAt(p)
	}
	return r
}
