package generate

import (
	"context"
	"strings"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/levels/analyze"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/wire"
)

// A candidate is a board, and what has been found out about it.
type candidate struct {
	board    engine.Board // the zero Board if the draw failed
	key      engine.Key   // not computed if the board is ruled out already
	result   engine.Result
	suits    bool  // it is what the request asks for, unless it is a repeat
	excluded bool  // it shares a position with an excluded board
	err      error // of a search
}

// answer is pending if the board was not searched.
func (c *candidate) answer(maxMoves int) corpus.Answer {
	answer := corpus.Answer{Case: corpus.Case{Board: c.board}, Status: corpus.Pending, Source: corpus.FromSearch}
	answer.Settle(c.result, 0, maxMoves, corpus.FromSearch)
	return answer
}

// report keeps what a [Selection] needs.
func (c *candidate) report(maxMoves int) wire.Candidate {
	report := wire.Candidate{Drawn: c.board != engine.Board{}, Suits: c.suits, Excluded: c.excluded, Failed: c.err != nil}
	if !report.Suits && !report.Failed {
		return report
	}
	answer := c.answer(maxMoves)
	if answer.Status == corpus.Pending {
		answer.Status = wire.Unsearched
	}
	report.Answer = wire.AnswerAt(0, &answer)
	report.Answer.Detail = &wire.Detail{Board: c.board, Key: c.key}
	if report.Failed {
		report.Answer.Detail.Error = c.err.Error()
	}
	return report
}

// An examiner makes and tests one candidate.
type examiner struct {
	*Request
	searches *solve.Pool
	index    int64
}

// examine makes a candidate and searches it as deep as the request needs. What
// it returns depends on nothing but the request and the index.
func (r *Request) examine(ctx context.Context, searches *solve.Pool, index int64) (c candidate) {
	if int64(r.turn(index)) >= r.Total() {
		return c // the set is complete before this template's turn
	}
	e := examiner{Request: r, searches: searches, index: index}
	random := newRandom(r.Seed, index)
	room := r.room(random, index)
	if r.Effort > 0 {
		c = e.climb(ctx, room, random)
	} else if r.fill(room, random) {
		c.board = room.board()
		c.err = e.test(ctx, &c)
	}
	if c.err != nil || c.suits {
		c.key = c.board.Canonical().Key
	}
	return c
}

// test sets a drawn candidate's result, and whether it suits.
func (e examiner) test(ctx context.Context, c *candidate) (err error) {
	if e.Unsolvable && hasLoneGem(c.board) {
		return nil
	}
	limit := e.MaxMoves
	if e.Moves != nil || e.Cascade != nil {
		limit = e.MoveLimit()
	} else if e.StrictMoves > 0 || e.Unsolvable {
		limit = 0
	}
	if e.needsSearch() {
		c.result, err = e.search(ctx, c.board, limit)
	}
	if err != nil || !e.accepts(c.board, c.result) {
		return err
	}
	spare := false
	if e.Minimal {
		_, spare, err = e.firstSpare(ctx, c)
	}
	c.suits = !spare && err == nil
	return err
}

func (e examiner) search(ctx context.Context, b engine.Board, limit int) (engine.Result, error) {
	result, _, err := e.searches.Search(ctx, b, solve.Limits{MaxMoves: limit, Timeout: e.Timeout, Unturned: !e.Unique})
	return result, err
}

func (r *Request) accepts(b engine.Board, result engine.Result) bool {
	solved := result.Outcome == engine.Solved
	switch {
	case r.Unsolvable:
		return result.Outcome == engine.Unsolvable
	case r.Moves != nil && (!solved || !r.Moves.has(result.Depth)):
		return false
	case r.StrictMoves > 0 && solved && result.Depth > r.StrictMoves:
		return false
	}
	return r.hasQualities(b, result)
}

// hasQualities reports whether a board's answer is as the request asks, its length aside.
func (r *Request) hasQualities(b engine.Board, result engine.Result) bool {
	if r.Unique && !isUnique(result) {
		return false
	}
	return r.Cascade == nil || result.Within(r.MaxMoves) == engine.Solved && r.Cascade.has(analyze.Cascade(b, result.Moves[0]))
}

// halfTurn mirrors both ways, which swaps D with U and L with R.
const halfTurn engine.Orientation = 3

var turnBack = strings.NewReplacer("D", "U", "L", "R", "R", "L", "U", "D")

// isUnique reports whether a board has one shortest solution. A half turn reverses
// the alphabetical order of the moves, so its answer is the board's last shortest
// solution. There is only one if the last is also the first.
func isUnique(result engine.Result) bool {
	return result.Outcome == engine.Solved && turnBack.Replace(result.Moves[halfTurn]) == result.Moves[0]
}

// firstSpare finds a spare flyer, or a spare wall that is not the template's.
func (e examiner) firstSpare(ctx context.Context, c *candidate) (at engine.Point, found bool, err error) {
	answer := c.answer(e.MaxMoves)
	err = e.searches.Borrow(ctx, e.Timeout, func(ctx context.Context, solver *engine.Solver) (err error) {
		for _, at = range analyze.Removable(c.board) {
			if len(e.Templates) > 0 && e.Templates[e.turn(e.index)].At(at) == engine.Wall {
				continue
			}
			found, err = analyze.IsSpare(ctx, solver, &answer, at, e.MaxMoves)
			if found || err != nil {
				return err
			}
		}
		return nil
	})
	return at, found, err
}
