package engine_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/engine/internal/search/breadth"
	"github.com/fangems/fangems/test/kit/boardtest"
)

// Each part runs on another kernel than the last, as it may on a cluster.
func TestPartsJoinIntoTheWholeSearch(t *testing.T) {
	t.Parallel()
	whole := newSolver(t, engine.Options{})
	var solvers []*engine.Solver
	for _, kernel := range engine.Kernels() {
		solvers = append(solvers, newSolver(t, engine.Options{Kernel: kernel}))
	}
	divided := map[engine.Outcome]int{}
	mixed := 0 // solved boards whose eight answers came from several parts
boards:
	for i, b := range slices.Concat(boardtest.Boards(boardtest.Judge, 120, 5), boardtest.Boards(boardtest.Dense, 6, 6)) {
		b = thickWalled(b)
		limit := 9 + i%5
		want := search(t, whole, b, limit)
		parts := make([]engine.PartResult, 2+i%6)
		for n := range parts {
			s := solvers[n%len(solvers)]
			s.General().DiveFrom = breadth.Thresholds{Layer: []int{4, 9, 40}[i%3], Bytes: []int{1 << 22, 1 << 14}[i%2], Reach: []int{18, 7}[i/2%2]}
			part := engine.Part{Index: n, Count: len(parts), RuledOut: max(want.Depth-1-i%4, 0)}
			var err error
			parts[n], err = s.SearchPart(t.Context(), b, limit, part)
			if errors.Is(err, engine.ErrIndivisible) {
				continue boards
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		got, err := engine.Join(parts)
		if err != nil {
			t.Fatalf("%v for\n%v", err, b)
		}
		// With layers this narrow, a part may prove more or less than the whole, but nothing false.
		if got.Outcome == engine.Unsolvable {
			want = search(t, whole, b, 0)
		} else if want.Outcome == engine.Unsolvable {
			want = engine.Result{Outcome: engine.BeyondLimit, Depth: limit}
		}
		if got != want {
			t.Fatalf("limit %d: got %+v, want %+v for\n%v", limit, got, want, b)
		}
		if parts[0].Divided != 0 {
			divided[got.Outcome]++
		}
		if got.Outcome == engine.Solved && !slices.ContainsFunc(parts, func(p engine.PartResult) bool { return p.Result == got }) {
			mixed++
		}
	}
	if min(divided[engine.Solved], divided[engine.BeyondLimit], mixed) < 3 {
		t.Errorf("the parts cover too little: %v, with %d mixed", divided, mixed)
	}
}

func TestPartsOfOtherPositionsDoNotJoin(t *testing.T) {
	t.Parallel()
	none := engine.Result{Outcome: engine.BeyondLimit, Depth: 20}
	if got, err := engine.Join([]engine.PartResult{{Result: none, Divided: 1}, {Result: none, Divided: 2}}); !errors.Is(err, engine.ErrIndivisible) {
		t.Errorf("got %+v and %v", got, err)
	}
}
