package engine_test

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/engine/internal/puzzle"
	"github.com/fangems/fangems/test/kit/boardtest"
)

// walled puts a border round rows that are written with '|' between them.
func walled(inside string) engine.Board {
	rows := strings.Split("#"+strings.ReplaceAll(inside, "|", "#|#")+"#", "|")
	border := []string{strings.Repeat("#", len(rows[0]))}
	return boardtest.Must(slices.Concat(border, rows, border)...)
}

func TestMoves(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, before, moves, after string }{
		{"a cascade is one move", "1 2 21", "L", "      "},
		{"walls block", "1 # 2 ", "R", " 1#  2"},
		{"flyers slide and stay", "@ @ ", "R", "  @@"},
		{"a flyer keeps gems apart", " 1@1", "L", "1@1 "},
		{"three vanish together", "1 1 1", "L", "     "},
		{"gems vanish across the move", " 1|1 ", "R", "  |  "},
		{"gems that pass in flight stay", "1  |#1#", "R", "  1|#1#"},
		{"corners do not touch", "1#|#1", "D", "1#|#1"},
		{"touching gems vanish although nothing moved", "11", "D", "  "},
		{"touching gems that slide apart stay", "11|# ", "D", "1 |#1"},
		{"up and down", "1| |2", "DU", "1|2| "},
	} {
		if got := boardtest.Play(walled(c.before), c.moves); got != walled(c.after) {
			t.Errorf("%s: got\n%v", c.name, got)
		}
	}
	if _, err := walled("1 1").Play("LX"); err == nil || !strings.Contains(err.Error(), "move 2") {
		t.Errorf("got %v, want move 2 named", err)
	}
}

func TestSteps(t *testing.T) {
	t.Parallel()
	at := func(column int) engine.Point { return engine.Point{Row: 1, Column: column} }
	slide := func(from, to int) engine.Slide { return engine.Slide{From: at(from), To: at(to)} }
	want := []engine.Step{
		{Slides: []engine.Slide{slide(3, 2), slide(5, 3), slide(6, 4)}, Slid: walled("1221  "), Vanished: []engine.Point{at(2), at(3)}, After: walled("1  1  ")},
		{Slides: []engine.Slide{slide(4, 2)}, Slid: walled("11    "), Vanished: []engine.Point{at(1), at(2)}, After: walled("      ")},
		{Slid: walled("      "), After: walled("      ")},
	}
	if got, err := walled("1 2 21").Steps('L'); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestMovesTurnWithTheBoard(t *testing.T) {
	t.Parallel()
	for _, b := range boardtest.Boards(boardtest.Wild(8, 12), 50, 1) {
		for o, turned := range puzzle.Turned {
			o := engine.Orientation(o)
			for i, move := range "DLRU" {
				if boardtest.Play(b, string(move)).Orient(o) != boardtest.Play(b.Orient(o), turned[i:i+1]) {
					t.Fatalf("%c does not become %c in orientation %d of\n%v", move, turned[i], o, b)
				}
			}
		}
	}
}

func TestInvalidBoards(t *testing.T) {
	t.Parallel()
	wall := func(height, width int) []string { return slices.Repeat([]string{strings.Repeat("#", width)}, height) }
	for want, rows := range map[string][]string{
		"the board has no squares":                    nil,
		"the board is 19 × 19, and the limit is 18 ×": wall(19, 19),
		"the board is 35 × 3,":                        wall(35, 3),
		"row 2, column 3: unknown character '4'":      {"####", "#14#", "####"},
		"row 2, column 2: unknown character 'é'":      {"####", "#é #", "####"},
		"row 2: the row is 3 squares wide, not 4":     {"####", "#1#", "####"},
		"row 2, column 4: a gap in the border":        {"####", "#1  ", "####"},
		"row 2, column 1: a gap in the border":        {"####", "1 1#", "####"},
		"row 3, column 2: a gap in the border":        {"####", "#11#", "#@##"},
	} {
		_, err := engine.NewBoard(rows...)
		if !errors.As(err, new(*engine.BoardError)) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	for _, rows := range [][]string{wall(18, 34), wall(34, 18), wall(1, 1)} {
		if b, err := engine.NewBoard(rows...); err != nil || !slices.Equal(b.Rows(), rows) {
			t.Errorf("%d rows: got %v", len(rows), err)
		}
	}
}

func TestSquaresMakeTheSameBoardAsRows(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 0))
	for _, b := range boardtest.Boards(boardtest.Wild(6, 7), 2000, 1) {
		squares := []byte(strings.Join(b.Rows(), ""))
		squares[rng.IntN(len(squares))] = "# 1@x\x00"[rng.IntN(6)]
		squares = squares[:len(squares)-rng.IntN(10)/9]
		var rows []string
		for row := range slices.Chunk(squares, b.Width()) {
			rows = append(rows, string(row))
		}
		want, wantErr := engine.NewBoard(rows...)
		if got, err := engine.NewBoardFromSquares(b.Width(), squares); got != want || !reflect.DeepEqual(err, wantErr) {
			t.Fatalf("%q: got %v, want %v", rows, err, wantErr)
		}
	}
}

func TestInspect(t *testing.T) {
	t.Parallel()
	for inside, want := range map[string]engine.Outcome{
		" @ ": engine.Solved, "1 1 2": engine.Unsolvable, "1 1 1": engine.Unknown,
	} {
		if got, ok := walled(inside).Inspect(); got.Outcome != want || ok != (want != engine.Unknown) {
			t.Errorf("%q: got %+v, %v", inside, got, ok)
		}
	}
	if at, ok := walled("1 2|1 3").Touching(); !ok || at != (engine.Point{Row: 1, Column: 1}) {
		t.Errorf("got %v, %v", at, ok)
	}
	if _, ok := walled("12@@|21  ").Touching(); ok {
		t.Error("gems of different colours touch")
	}
}
