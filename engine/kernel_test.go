package engine_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/test/kit/boardtest"
)

func TestUnknownKernel(t *testing.T) {
	t.Parallel()
	_, err := engine.NewSolver(engine.Options{Kernel: "neon"})
	if err == nil || !strings.Contains(err.Error(), `"neon"`) || !strings.Contains(err.Error(), "portable") {
		t.Errorf("got %v, want the name and the choices", err)
	}
}

// The AVX-512 kernel leaves narrow layers to AVX2, and takes over in the middle of a search.
func TestKernelsHandOverWithinASearch(t *testing.T) {
	t.Parallel()
	if !slices.Contains(engine.Kernels(), "avx512") {
		t.Skip("this processor has no AVX-512")
	}
	s := newSolver(t, engine.Options{Kernel: "avx512"})
	narrow := newSolver(t, engine.Options{Kernel: "avx2"})
	searched, explored := map[bool]int{}, map[bool]int{}
	for _, b := range boardtest.Boards(boardtest.Judge, 300, 11) {
		b = thickWalled(b)
		if _, needsNoSearch := b.Inspect(); needsNoSearch {
			continue
		}
		if got, want := search(t, s, b, 18), search(t, narrow, b, 18); got != want {
			t.Fatalf("got %+v, want %+v for\n%v", got, want, b)
		}
		searched[s.General().Player.Lanes() == kernel.MaxLanes]++
		got, want := distances(t, s, b), distances(t, narrow, b)
		if !maps.Equal(got, want) {
			t.Fatalf("got the distances %v, want %v for\n%v", got, want, b)
		}
		if len(got) > 0 {
			explored[s.General().Player.Lanes() == kernel.MaxLanes]++
		}
	}
	if min(searched[false], searched[true], explored[false], explored[true]) < 5 {
		t.Errorf("the boards cover too little: %v and %v", searched, explored)
	}
}

// distances counts a board's positions at each distance from being cleared, and the dead ones at -1.
// It is empty if there are too many.
func distances(t *testing.T, s *engine.Solver, b engine.Board) map[int]int {
	t.Helper()
	counts := map[int]int{}
	err := s.Explore(t.Context(), b, 40_000, func(x *engine.Exploration) {
		for p := range engine.Position(x.Positions()) {
			moves, solvable := x.Distance(p)
			if !solvable {
				moves = -1
			}
			counts[moves]++
		}
	})
	if err != nil && !errors.Is(err, engine.ErrPositions) {
		t.Fatal(err)
	}
	return counts
}
