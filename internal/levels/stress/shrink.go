package stress

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/levels/analyze"
)

const (
	// mostPositions bounds the search of a smaller board, alike on every machine.
	mostPositions = 200_000
	// slowMargin is how many timeouts a smaller test must outlast. Or shrinking
	// would end at a test that is barely too slow, and passes every other time.
	slowMargin = 2
)

// A shrinker keeps each change to a test that the program still fails in the same way.
type shrinker struct {
	*Hunt
	best *Failure
}

// Shrink drops a test's boards, then the text between them, then their rows,
// columns, walls and pieces. If ctx ends or the bound passes, where 0 means
// none, it returns the smallest failure so far.
func (h *Hunt) Shrink(ctx context.Context, failure *Failure, bound time.Duration) *Failure {
	ctx, cancel := withBound(ctx, bound)
	defer cancel()
	s := shrinker{Hunt: h, best: failure}
	for before := (*Failure)(nil); before != s.best; {
		before = s.best
		s.dropBoards(ctx)
		for i := range s.best.Test {
			if c := s.best.Test[i]; c.ignored != "" {
				c.ignored = ""
				s.replace(ctx, i, c)
			}
			s.shrinkBoard(ctx, i)
		}
	}
	return s.best
}

// try reports whether a test took the place of the best.
func (s *shrinker) try(ctx context.Context, test Test) bool {
	program := s.Program
	if s.best.Kind == TooSlow {
		program.Timeout *= slowMargin
	}
	failure, err := program.try(ctx, test)
	if err != nil || failure == nil || failure.Kind != s.best.Kind {
		return false
	}
	s.best = failure
	return true
}

func (s *shrinker) replace(ctx context.Context, i int, c testCase) bool {
	test := slices.Clone(s.best.Test)
	test[i] = c
	return s.try(ctx, test)
}

// dropBoards tries runs of them, ever shorter. It may leave several, since a
// program can fail a board because of the one before it.
func (s *shrinker) dropBoards(ctx context.Context) {
	for size := len(s.best.Test); size > 1; {
		size = (size + 1) / 2
		for from := 0; from < len(s.best.Test); {
			test := s.best.Test
			rest := slices.Concat(test[:from], test[min(from+size, len(test)):])
			if len(rest) == 0 || !s.try(ctx, rest) {
				from += size
			}
		}
	}
}

// shrinkBoard goes once through the ways to make a board smaller. After one
// works it keeps its place in the list, since those before have just failed.
func (s *shrinker) shrinkBoard(ctx context.Context, i int) {
	boards := smaller(s.best.Test[i].board)
	for next := 0; next < len(boards) && ctx.Err() == nil; {
		answer, legal := s.answer(ctx, boards[next])
		if legal && s.replace(ctx, i, testCase{board: boards[next], ignored: s.best.Test[i].ignored, answer: answer}) {
			boards = smaller(boards[next])
		} else {
			next++
		}
	}
}

// answer returns a board's, if the board is shown to keep the judge's promises.
func (s *shrinker) answer(ctx context.Context, b engine.Board) (answer string, legal bool) {
	if _, touching := b.Touching(); touching || b.Gems() == 0 {
		return "", false
	}
	var result engine.Result
	err := s.Searches.Borrow(ctx, 0, func(ctx context.Context, solver *engine.Solver) (err error) {
		result, err = solver.SearchBriefly(ctx, b, judgeMoves, mostPositions)
		return err
	})
	switch {
	case err != nil:
		return "", false
	case result.Outcome == engine.Unsolvable:
		return "-1", true
	}
	return result.Moves[0], result.Outcome == engine.Solved
}

// transposed swaps rows with columns, and undoes itself.
const transposed engine.Orientation = 4

// smaller returns the board without one row, column, wall or piece, or two gems
// of a colour, since one alone would often leave the other with no partner.
func smaller(b engine.Board) []engine.Board {
	boards := withoutEachRow(b)
	for _, turned := range withoutEachRow(b.Orient(transposed)) {
		boards = append(boards, turned.Orient(transposed))
	}
	var gems []engine.Point
	for row := 1; row < b.Height()-1; row++ {
		for column := 1; column < b.Width()-1; column++ {
			at := engine.Point{Row: row, Column: column}
			if b.At(at) != engine.Floor {
				boards = append(boards, analyze.Without(b, at))
			}
			if strings.IndexByte("123", b.At(at)) >= 0 {
				gems = append(gems, at)
			}
		}
	}
	for i, first := range gems {
		for _, second := range gems[:i] {
			if b.At(first) == b.At(second) {
				boards = append(boards, analyze.Without(analyze.Without(b, first), second))
			}
		}
	}
	return boards
}

func withoutEachRow(b engine.Board) (boards []engine.Board) {
	for row := 1; row < b.Height()-1; row++ {
		if rest, err := engine.NewBoard(slices.Delete(b.Rows(), row, row+1)...); err == nil {
			boards = append(boards, rest)
		}
	}
	return boards
}
