package bundle_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/engine/internal/bundle"
	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/puzzle"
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

	onEveryKernel(t, func(t *testing.T, s *bundle.Player) {
		rng, stranded := rand.New(rand.NewPCG(4, 0)), 0
		for _, board := range boards {
			if board.Gems() == 0 {
				continue
			}
			start := board.Canonical().Board.Orient(engine.Orientation(rng.IntN(8))) // it has no room without a gem
			s.Start(grid(start))
			s.Widen()
			n := []int{s.Lanes(), 1 + rng.IntN(s.Lanes()), 1 + rng.IntN(8)}[rng.IntN(3)]
			positions, moves := make([]engine.Board, n), make([]byte, n)
			grids := make([]puzzle.Grid, n)
			for i := range positions {
				positions[i], moves[i] = shuffled(rng, start), "DLRU"[rng.IntN(4)]
				grids[i] = grid(positions[i])
			}
			slices.Sort(moves)
			for i, lane := range s.PlayLanes(grid(start), grids, string(moves)) {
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

func checkLane(t *testing.T, from engine.Board, move string, got bundle.Lane) {
	t.Helper()
	want := boardtest.Play(from, move)
	if got.Board != grid(want) || got.Vanished != (want.Gems() < from.Gems()) || got.Cleared != (want.Gems() == 0) ||
		got.Live != (want.Gems() > 0 && !boardtest.HasLoneGem(want)) {
		t.Fatalf("%s from\n%v\ngave %+v\nwant\n%v", move, from, got, want)
	}
	for axis, moves := range [2][2]string{{"L", "R"}, {"D", "U"}} {
		if got.Stranded[axis] && (boardtest.Play(want, moves[0]).Gems() == 0 || boardtest.Play(want, moves[1]).Gems() == 0) {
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

func grid(b engine.Board) puzzle.Grid {
	return puzzle.Grid{Cells: strings.Join(b.Rows(), ""), Width: b.Width()}
}

func onEveryKernel(t *testing.T, test func(*testing.T, *bundle.Player)) {
	t.Helper()
	for _, name := range kernel.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k, err := kernel.Find(name)
			if err != nil {
				t.Fatal(err)
			}
			test(t, bundle.NewPlayer(k))
		})
	}
}
