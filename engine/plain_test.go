package engine_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/engine/internal/search/breadth"
	"github.com/fangems/fangems/test/kit/boardtest"
)

// plainSearch is breadth-first search on the plain rules with no pruning at
// all. It is Unknown if it meets more than so many states.
func plainSearch(b engine.Board, limit, states int) (engine.Outcome, string) {
	if b.Gems() == 0 {
		return engine.Solved, ""
	}
	paths, layer := map[engine.Board]string{b: ""}, []engine.Board{b}
	for depth := 1; len(layer) > 0; depth++ {
		if limit > 0 && depth > limit {
			return engine.BeyondLimit, ""
		}
		var next []engine.Board
		for _, from := range layer {
			for _, move := range []string{"D", "L", "R", "U"} {
				to := boardtest.Play(from, move)
				if to.Gems() == 0 {
					return engine.Solved, paths[from] + move
				}
				if _, seen := paths[to]; !seen {
					paths[to], next = paths[from]+move, append(next, to)
				}
			}
			if len(paths) > states {
				return engine.Unknown, ""
			}
		}
		layer = next
	}
	return engine.Unsolvable, ""
}

func newSolver(t testing.TB, opts engine.Options) *engine.Solver {
	t.Helper()
	s, err := engine.NewSolver(opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Release)
	return s
}

func search(t testing.TB, s *engine.Solver, b engine.Board, limit int) engine.Result {
	t.Helper()
	result, err := s.Search(t.Context(), b, limit)
	if err != nil {
		t.Fatalf("%v on\n%v", err, b)
	}
	return result
}

func onEveryKernel(t *testing.T, test func(*testing.T, *engine.Solver)) {
	t.Helper()
	for _, kernel := range engine.Kernels() {
		t.Run(kernel, func(t *testing.T) {
			t.Parallel()
			test(t, newSolver(t, engine.Options{Kernel: kernel}))
		})
	}
}

// diveFrom makes a solver dive from any layer of so many states, and put off no dive.
func diveFrom(s *engine.Solver, layer int) {
	s.General().DiveFrom = breadth.Thresholds{Layer: layer, Reach: 18}
}

// layer is the number of states that the last general search stored at a depth. Up to
// two moves short of a solution or of the limit, it is the same on every kernel.
func layer(s *engine.Solver, depth int) int {
	g := &s.General().Graph
	if depth < 0 || depth > g.Depth() {
		return 0
	}
	first, end := g.Layer(depth)
	return end - first
}

// stored is the number of states in the graph of the last general search.
func stored(s *engine.Solver) int64 { return int64(s.General().Graph.Count) }

// readCorpus reads a bundled corpus, which is tidy, without the corpus package.
func readCorpus(t testing.TB, name string) (boards []engine.Board, answers []string) {
	t.Helper()
	read := func(extension string) []string {
		text, err := os.ReadFile("../testdata/corpora/" + name + extension)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(strings.TrimRight(string(text), "\n"), "\n")
	}
	for lines := read(".in")[1:]; len(lines) > 0; {
		height, err := strconv.Atoi(strings.Fields(lines[0])[0])
		if err != nil {
			t.Fatal(err)
		}
		boards, lines = append(boards, boardtest.Must(lines[1:1+height]...)), lines[min(height+2, len(lines)):]
	}
	return boards, read(".out")
}
