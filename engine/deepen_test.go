package engine_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/engine/internal/search/breadth"
	"github.com/fangems/fangems/test/kit/boardtest"
)

// With the first dive's reach lowered, small boards take the way of large ones past 18 moves.
func TestDeepeningAgreesWithAPlainSearch(t *testing.T) {
	t.Parallel()
	s := newSolver(t, engine.Options{Cores: new(fickleCores)})
	dived := map[engine.Outcome]int{}
	for i, b := range slices.Concat(boardtest.Boards(boardtest.Judge, 60, 12), boardtest.Boards(boardtest.Level, 100, 12)) {
		b = thickWalled(b)
		s.General().DiveFrom = breadth.Thresholds{Layer: 2 + i%5, Reach: 1 + i%7}
		if outcome, _ := plainSearch(b, 0, 600); outcome == engine.Unknown {
			continue
		}
		got := search(t, s, b, 0)
		if s.States() > stored(s) {
			dived[got.Outcome]++
		}
		for o, moves := range got.Moves {
			turned := b.Orient(engine.Orientation(o))
			outcome, want := plainSearch(turned, 0, math.MaxInt)
			if got.Outcome != outcome || moves != want {
				t.Fatalf("got %v %q, want %v %q for\n%v", got.Outcome, moves, outcome, want, turned)
			}
			checkUnturned(t, s, turned, 0, engine.Result{Outcome: outcome, Depth: len(want), Moves: [8]string{want}})
		}
	}
	if min(dived[engine.Solved], dived[engine.Unsolvable]) < 5 {
		t.Errorf("the dives cover too little: %v", dived)
	}
}

// The least budget has room for the two levels of a short dive.
func TestAHigherLimitLosesNoAnswer(t *testing.T) {
	t.Parallel()
	boards, answers := readCorpus(t, "dense20")
	for i, b := range boards {
		length := len(answers[i])
		if answers[i] == "-1" || length > 14 {
			continue
		}
		for _, bytes := range []int64{2 << 20, 6 << 20} {
			for _, limit := range []int{length, length + 1, 21, 0} {
				s := newSolver(t, engine.Options{Budget: engine.NewBudget(bytes)})
				s.General().DiveFrom.Reach = 13
				if got, err := s.SearchUnturned(t.Context(), b, limit); got.Moves[0] != answers[i] {
					t.Errorf("case %d in %d bytes, limit %d: got %+v and %v, want %s", i+1, bytes, limit, got, err, answers[i])
				}
				s.Release()
			}
		}
	}
}

func TestAnInterruptedSearchSaysWhatItRuledOut(t *testing.T) {
	t.Parallel()
	boards, answers := readCorpus(t, "dense20")
	s := newSolver(t, engine.Options{Budget: engine.NewBudget(8 << 20)})
	s.General().DiveFrom.Reach = 12
	want := len(answers[9]) - 3
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s.General().Player.Pause = func() {
		if s.Depth() > want {
			cancel()
		}
	}
	if _, err := s.Search(ctx, boards[9], 0); !errors.Is(err, context.Canceled) || s.RuledOut() != want {
		t.Errorf("got %v with %d moves ruled out, want %d", err, s.RuledOut(), want)
	}
	if search(t, s, walled("1 1"), 0); s.RuledOut() != 0 {
		t.Errorf("the next search has %d moves ruled out", s.RuledOut())
	}
}
