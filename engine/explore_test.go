package engine_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/boardtest"
)

// wantPlain walks both explorations together, and wants the same graph with the same distances.
func wantPlain(t *testing.T, x *engine.Exploration, plain *boardtest.Plain) {
	t.Helper()
	if x.Positions() != len(plain.Boards) || x.Dead() != plain.Dead() {
		t.Fatalf("%d positions and %d dead, want %d and %d, on\n%v", x.Positions(), x.Dead(), len(plain.Boards), plain.Dead(), plain.Boards[0])
	}
	same := map[int]engine.Position{0: 0}
	for from, after := range plain.After {
		distance, solvable := x.Distance(same[from])
		if !solvable {
			distance = -1
		}
		if distance != plain.Distance[from] {
			t.Fatalf("the distance is %d, want %d, on\n%v", distance, plain.Distance[from], plain.Boards[from])
		}
		for move, to := range after {
			got := x.After(same[from])[move]
			if known, ok := same[to]; ok && known != got {
				t.Fatalf("move %d leads astray on\n%v", move, plain.Boards[from])
			}
			same[to] = got
		}
	}
}

func TestExploreAgreesWithThePlainRules(t *testing.T) {
	t.Parallel()
	boards := slices.Concat(
		boardtest.Boards(boardtest.Level, 150, 1),
		boardtest.Boards(boardtest.Judge, 60, 2),
		boardtest.Boards(boardtest.Wild(7, 9), 400, 3),
		boardtest.Boards(boardtest.Wild(engine.MaxShortSide, engine.MaxLongSide), 30, 4),
	)
	plains := map[engine.Board]*boardtest.Plain{}
	const most = 3000
	for _, b := range boards {
		plains[b], _ = boardtest.Explore(b, most)
	}
	onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
		explored := 0
		for _, b := range boards {
			err := s.Explore(t.Context(), b, most, func(x *engine.Exploration) {
				explored++
				wantPlain(t, x, plains[b])
			})
			if tooMany := plains[b] == nil; tooMany != errors.Is(err, engine.ErrPositions) || !tooMany && err != nil {
				t.Fatalf("got %v on\n%v", err, b)
			}
			search(t, s, b, 3) // the two share their memory
		}
		if explored < len(boards)/2 || explored == len(boards) {
			t.Errorf("explored %d of %d", explored, len(boards))
		}
	})
}

func TestSearchNarrowStopsAtTheSameBoardsOnEveryKernel(t *testing.T) {
	t.Parallel()
	boards := boardtest.Boards(boardtest.Judge, 100, 5)
	var first []engine.Board
	onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
		var wide []engine.Board
		for _, b := range boards {
			result, err := s.SearchNarrow(t.Context(), b, 18)
			if errors.Is(err, engine.ErrPositions) {
				wide = append(wide, b)
			} else if err != nil || result != search(t, s, b, 18) {
				t.Fatalf("got %+v and %v on\n%v", result, err, b)
			}
		}
		if first == nil {
			first = wide
		}
		if len(wide) == 0 || len(wide) == len(boards) || !slices.Equal(wide, first) {
			t.Errorf("%d boards are too wide, and %d on the first kernel", len(wide), len(first))
		}
	})
}

func TestExploreKeepsItsLimits(t *testing.T) {
	t.Parallel()
	unread := func(*engine.Exploration) { t.Error("an unfinished exploration was read") }
	s := newSolver(t, engine.Options{Budget: engine.NewBudget(1 << 20)})
	small := boardtest.Must("#######", "#1 @ 1#", "#######") // the start, L and R
	if err := s.Explore(t.Context(), small, 3, func(*engine.Exploration) {}); err != nil {
		t.Errorf("a limit of exactly enough gives %v", err)
	}
	if err := s.Explore(t.Context(), small, 2, unread); !errors.Is(err, engine.ErrPositions) {
		t.Errorf("a limit of too few gives %v", err)
	}
	dense := boardtest.Boards(boardtest.Dense, 1, 1)[0]
	if err := s.Explore(t.Context(), dense, 0, unread); !errors.Is(err, engine.ErrMemory) {
		t.Errorf("a small budget gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := s.Explore(ctx, dense, 0, unread); !errors.Is(err, context.Canceled) {
		t.Errorf("an ended context gives %v", err)
	}
}
