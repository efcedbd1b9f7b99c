package web

import (
	"errors"
	"io"
	"net/http"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
)

const (
	maxFramesBody  = 1 << 20
	maxFramesMoves = 2000
)

// A replay is a board and all that some moves do to it, so that the page needs no rules.
type replay struct {
	Board   []string     `json:"board"`
	Moves   []replayMove `json:"moves"`
	Cleared bool         `json:"cleared"`
	More    bool         `json:"more"` // other cases follow the board in the body
}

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
	var fault corpus.Message
	cases := corpus.NewReader(upload, corpus.ReadOptions{MaxBytes: limit, Report: func(m corpus.Message) {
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
	result, err := replayMoves(first.Board, moves)
	if err != nil {
		return problemf(http.StatusBadRequest, "%v", err)
	}
	_, err = cases.Next()
	result.More = err == nil
	return x.replyJSON(http.StatusOK, result)
}

func replayMoves(board engine.Board, moves string) (replay, error) {
	end, err := board.Play(moves)
	if err != nil {
		return replay{}, err
	}
	result := replay{Board: board.Rows(), Moves: make([]replayMove, len(moves)), Cleared: end.Gems() == 0}
	for i := range len(moves) {
		steps, err := board.Steps(moves[i])
		if err != nil {
			return replay{}, err
		}
		result.Moves[i].Move = moves[i : i+1]
		for _, step := range steps {
			result.Moves[i].Steps = append(result.Moves[i].Steps, newReplayStep(step))
			board = step.After
		}
	}
	return result, nil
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
