package web

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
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
	limit := min(s.config.MaxBody, maxFramesBody)
	upload, err := x.openBody(limit)
	if err != nil {
		return err
	}
	text := s.unpack(x.request.Context(), upload, limit)
	defer text.close()
	var fault corpus.Message
	cases := corpus.NewReader(text, corpus.ReadOptions{Report: func(m corpus.Message) {
		if !m.Warning && fault.Cause == "" {
			fault = m
		}
	}})
	first, err := cases.Next()
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if first.Board == (engine.Board{}) {
		return &problem{status: http.StatusBadRequest, Message: fault.String(), Line: fault.Line, Case: fault.Case}
	}
	end, err := first.Board.Play(moves)
	if err != nil {
		return problemf(http.StatusBadRequest, "%v", err)
	}
	_, err = cases.Next()
	more := err == nil
	x.Header().Set("Content-Type", "application/json")
	return writeReplay(x, first.Board, moves, end.Gems() == 0, more)
}

// writeReplay writes a board and all that some moves do to it, so that the page
// needs no rules. It goes a move at a time, since the whole can be tens of megabytes.
func writeReplay(to io.Writer, board engine.Board, moves string, cleared, more bool) error {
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
	fmt.Fprintf(out, `],"cleared":%t,"more":%t}`+"\n", cleared, more)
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
