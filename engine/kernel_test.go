package engine_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/boardtest"
)

func TestKernelsAgreeWithThePlainRules(t *testing.T) {
	open := slices.Repeat([]string{"#" + strings.Repeat("12 @3   ", 4) + "#"}, 18)
	open[0], open[17] = strings.Repeat("#", 34), strings.Repeat("#", 34)
	chequered := slices.Clone(open)
	for r := 1; r < 17; r++ {
		chequered[r] = "#" + strings.Repeat("1#", 17)[r%2:][:32] + "#"
	}
	boards := slices.Concat(
		[]engine.Board{boardtest.Must(open...), boardtest.Must(open...).Orient(4), boardtest.Must(chequered...)},
		slices.Repeat([]engine.Board{stairs(1), stairs(17)}, 4),
		boardtest.Boards(boardtest.Wild(18, 34), 30, 1),
		boardtest.Boards(boardtest.Wild(6, 7), 100, 2),
		boardtest.Boards(boardtest.Judge, 20, 3))

	onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
		rng, stranded := rand.New(rand.NewPCG(4, 0)), 0
		for _, board := range boards {
			if board.Gems() == 0 {
				continue
			}
			start := board.Canonical().Board.Orient(engine.Orientation(rng.IntN(8))) // it has no room without a gem
			n := []int{s.Lanes(), 1 + rng.IntN(s.Lanes()), 1 + rng.IntN(8)}[rng.IntN(3)]
			positions, moves := make([]engine.Board, n), make([]byte, n)
			for i := range positions {
				positions[i], moves[i] = shuffled(rng, start), "DLRU"[rng.IntN(4)]
			}
			slices.Sort(moves)
			for i, lane := range s.PlayBundle(start, positions, string(moves)) {
				checkLane(t, positions[i], string(moves[i]), lane)
				if lane.Stranded[0] {
					stranded++
				}
			}
		}
		if stranded == 0 {
			t.Error("looking ahead never ruled a move out")
		}
	})
}

// stairs has a corridor of each of 16 lengths. The vector kernels have separate code for each short one.
func stairs(shortest int) engine.Board {
	rows := slices.Repeat([]string{strings.Repeat("#", 34)}, 18)
	for r := 1; r < 17; r++ {
		length := shortest + r - 1
		rows[r] = "#" + strings.Repeat("12 @3 @ ", 4)[:length] + strings.Repeat("#", 33-length)
	}
	return boardtest.Must(rows...)
}

func checkLane(t *testing.T, from engine.Board, move string, got engine.Lane) {
	t.Helper()
	want := play(from, move)
	if got.Board != want || got.Vanished != (want.Gems() < from.Gems()) || got.Cleared != (want.Gems() == 0) ||
		got.Live != (want.Gems() > 0 && !hasLoneGem(want)) {
		t.Fatalf("%s from\n%v\ngave %+v\nwant\n%v", move, from, got, want)
	}
	for axis, moves := range [2][2]string{{"L", "R"}, {"D", "U"}} {
		if got.Stranded[axis] && (play(want, moves[0]).Gems() == 0 || play(want, moves[1]).Gems() == 0) {
			t.Fatalf("%v are ruled out, yet one clears\n%v", moves, want)
		}
	}
}

// shuffled keeps the walls, drops some pieces, and scatters the rest.
func shuffled(rng *rand.Rand, b engine.Board) engine.Board {
	cells, keep := []byte(b.String()), rng.Float64()*1.5
	var squares []int
	for i, c := range cells {
		if c != engine.Wall && c != '\n' {
			squares = append(squares, i)
			if rng.Float64() > keep {
				cells[i] = engine.Floor
			}
		}
	}
	rng.Shuffle(len(squares), func(i, j int) { cells[squares[i]], cells[squares[j]] = cells[squares[j]], cells[squares[i]] })
	return boardtest.Must(strings.Split(string(cells), "\n")...)
}

// hasLoneGem reports whether some room has exactly one gem of some colour.
func hasLoneGem(b engine.Board) bool {
	cells := []byte(strings.Join(b.Rows(), ""))
	var flood func(i int, counts *[256]int)
	flood = func(i int, counts *[256]int) {
		if cells[i] != engine.Wall {
			counts[cells[i]]++
			cells[i] = engine.Wall
			for _, step := range [...]int{-1, 1, -b.Width(), b.Width()} {
				flood(i+step, counts)
			}
		}
	}
	for i := range cells {
		if cells[i] != engine.Wall {
			var counts [256]int
			flood(i, &counts)
			if slices.Contains(counts['1':'4'], 1) {
				return true
			}
		}
	}
	return false
}

func TestUnknownKernel(t *testing.T) {
	_, err := engine.NewSolver(engine.Options{Kernel: "neon"})
	if err == nil || !strings.Contains(err.Error(), `"neon"`) || !strings.Contains(err.Error(), "portable") {
		t.Errorf("got %v, want the name and the choices", err)
	}
}

// The AVX-512 kernel leaves narrow layers to AVX2, and takes over in the middle of a search.
func TestKernelsHandOverWithinASearch(t *testing.T) {
	if !slices.Contains(engine.Kernels(), "avx512") {
		t.Skip("this processor has no AVX-512")
	}
	s := newSolver(t, engine.Options{Kernel: "avx512"})
	portable := newSolver(t, engine.Options{Kernel: "portable"})
	searched, explored := map[bool]int{}, map[bool]int{}
	for _, b := range boardtest.Boards(boardtest.Judge, 300, 11) {
		b = thickWalled(b)
		if got, want := search(t, s, b, 18), search(t, portable, b, 18); got != want {
			t.Fatalf("got %+v, want %+v for\n%v", got, want, b)
		}
		searched[s.Widened()]++
		got, want := distances(t, s, b), distances(t, portable, b)
		if !maps.Equal(got, want) {
			t.Fatalf("got the distances %v, want %v for\n%v", got, want, b)
		}
		if len(got) > 0 {
			explored[s.Widened()]++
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
