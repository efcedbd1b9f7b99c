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
		rng := rand.New(rand.NewPCG(4, 0))
		stranded := 0
		for _, board := range boards {
			if board.Gems() == 0 {
				continue
			}
			start := board.Canonical().Board.Orient(engine.Orientation(rng.IntN(8))) // it has no room without a gem
			s.Start(grid(start))
			s.Widen()
			// Half of so few take each axis. So none is played both ways, for which it would have to be at rest.
			n := []int{s.Lanes(), 1 + rng.IntN(s.Lanes()), 1 + rng.IntN(8)}[rng.IntN(3)]
			positions := make([]engine.Board, n)
			toTry := make([]puzzle.MoveSet, n)
			for i := range positions {
				positions[i] = shuffled(rng, start)
				toTry[i] = 1 << [2][2]int{{puzzle.Left, puzzle.Right}, {puzzle.Down, puzzle.Up}}[i%2][rng.IntN(2)]
			}
			for _, lane := range play(t, s, positions, toTry, func(b *bundle.Bundle) { b.Settle(); b.LookAhead() }) {
				stranded += checkLane(t, positions[lane.From], lane)
			}
		}
		if stranded == 0 {
			t.Error("looking ahead never ruled a move out")
		}
	})
}

// play checks that just the moves to try are made, and that each ends where the plain rules say.
func play(t *testing.T, s *bundle.Player, positions []engine.Board, toTry []puzzle.MoveSet, settle func(*bundle.Bundle)) []bundle.Lane {
	t.Helper()
	var grids []puzzle.Grid
	for _, position := range positions {
		grids = append(grids, grid(position))
	}
	lanes := s.PlayLanes(t, grids, toTry, settle)
	played := make([]puzzle.MoveSet, len(positions))
	for _, lane := range lanes {
		played[lane.From] += 1 << lane.Move
		from := positions[lane.From]
		if want := after(from, lane.Move); lane.Board != grid(want) || lane.Cleared != (want.Gems() == 0) {
			t.Fatalf("from\n%v\ngot %+v\nwant\n%v", from, lane, want)
		}
	}
	if !slices.Equal(played, toTry) {
		t.Fatalf("played %v, want %v", played, toTry)
	}
	return lanes
}

func after(b engine.Board, move int) engine.Board {
	return boardtest.Play(b, puzzle.Letters[move:move+1])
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

// checkLane returns how many moves were ruled out as finishers.
func checkLane(t *testing.T, from engine.Board, got bundle.Lane) (stranded int) {
	t.Helper()
	want := after(from, got.Move)
	if got.Vanished != (want.Gems() < from.Gems()) || got.Live != (want.Gems() > 0 && !boardtest.HasLoneGem(want)) {
		t.Fatalf("from\n%v\ngot %+v\nwant\n%v", from, got, want)
	}
	for moves := got.ToTry.Others(); moves != 0; moves &= moves - 1 {
		stranded++
		if after(want, moves.First()).Gems() == 0 {
			t.Fatalf("move %d is ruled out, yet clears\n%v", moves.First(), want)
		}
	}
	return stranded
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
