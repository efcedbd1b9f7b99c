package corpus_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/testserver"
)

const (
	stepped = "   ####\n####1 #\n#   # #\n# 1   #\n#######\n"
	horned  = "###   ###\n#1#####1#\n#       #\n# ##### #\n###   ###\n"
	diamond = "  #\n #1#\n#  1#\n # #\n  #\n"
)

// drawn leaves out the walls that bound nothing, and perhaps the corners too.
func drawn(b engine.Board, corners bool) []string {
	var rows []string
	for r, row := range b.Rows() {
		text := []byte(row)
		for c := range text {
			needed := false
			for y := max(r-1, 0); y <= min(r+1, b.Height()-1); y++ {
				for x := max(c-1, 0); x <= min(c+1, b.Width()-1); x++ {
					needed = needed || (corners || y == r || x == c) && b.At(engine.Point{Row: y, Column: x}) != engine.Wall
				}
			}
			if !needed {
				text[c] = ' '
			}
		}
		rows = append(rows, strings.TrimRight(string(text), " "))
	}
	return strings.Split(strings.Trim(strings.Join(rows, "\n"), "\n"), "\n")
}

func samePuzzle(a, b engine.Board) bool {
	return a != (engine.Board{}) && a.Canonical().Key == b.Canonical().Key && a.Canonical().Orientation == b.Canonical().Orientation
}

func TestOutlinesInEveryTypingAndSetting(t *testing.T) {
	t.Parallel()
	want := []string{
		"#######\n####1 #\n#   # #\n# 1   #\n#######", "#########\n#1#####1#\n#       #\n# ##### #\n#########",
		"#####\n##1##\n#  1#\n## ##\n#####", strings.TrimSpace(gridA),
	}
	dots := form{"dots", func(s string) string { return replace(s, " ", ".") }}
	for _, typing := range append(typings(), dots) {
		for _, separator := range []string{"\n", "next\n", "\n\n# Next\n\n", "\n#2\n"} {
			got := read(typing.of(strings.Join([]string{stepped, horned, diamond, gridA}, separator)))
			var boards []string
			for _, c := range got.cases {
				boards = append(boards, c.Board.String())
			}
			if !slices.Equal(boards, want) || got.messages != nil {
				t.Errorf("%s, separator %q: got %q and %q", typing.name, separator, boards, got.messages)
			}
		}
	}
}

func TestOutlineMessages(t *testing.T) {
	t.Parallel()
	for _, e := range []example{
		{"gap below", replace(stepped, "#######", "## ####"), "!", "line 5, column 3: a gap in the border"},
		{"gap in a step", replace(stepped, "####1", "## #1"), "!", "line 2, column 3: a gap in the border"},
		{"gap on the right", replace(stepped, "#   # #", "#   #"), "!", "line 3, column 7: a gap in the border"},
		{"gap on the left", eachLine(replace(stepped, "#   # #", "    # #"), "> %s"), "!", "line 3, column 3: a gap in the border"},
		{"gap in a hollow", replace(horned, "#1#####1#", "#1## ##1#"), "!", "line 2, column 5: a gap in the border"},
		{"gap in a record", `["   ####","## #1 #","#   # #","# 1   #","#######"]`, "!", "row 2, column 3: a gap in the border"},
		{"piece outside", replace(stepped, "   ####", "@  ####"), "!", "line 1, column 1: a gap in the border"},
		{"unknown character", replace(stepped, "# 1", "# x"), "!", "line 4, column 3: unknown character 'x'"},
		{"tab", replace(diamond, "  #\n #1", "\t#\n #1"), "!", "a tab"},
		{"touching", replace(diamond, "#  1#", "# 1 #"), "?", "line 2, column 3: two gems of one colour touch"},
		{"size line", "5 7\n" + stepped, "!", "line 2, column 1: a gap in the border"},
		{"cut", stepped[:32], "!", "cut short"},
		{"too large", "####\n#1 ##\n#1  #" + strings.Repeat("#", 40) + "\n#####\n", "!", "the board is 4 × 45, and the limit"},
		{"short row in a rectangle", replace(gridB, "@ ", "@"), "!", "line 3: row 3: the row is 8 squares wide, not 9; if this outline is meant, fill it out to a rectangle with '#'"},
		{"collapsed rectangle", "######\n#1 2#\n#2 1#\n######\n", "!", "runs of spaces were probably collapsed"},
		{"short rows in a rectangle", "#######\n#1  2#\n#2  1#\n#######\n", "!", "line 2: row 2: the row is 6 squares wide, not 7"},
		{"no pieces", replace(horned+"\n"+stepped, "1", " "), "??", ""},
		{"no pieces, and open", replace(stepped, "1", " ", "#######", "## ####"), "!", "line"},
		{"one row indented", replace(gridB, "# @", " # @"), "!", "row 3: the row is not in line with the others"},
		{"first indentation lost", strings.TrimSpace(eachLine(gridB, "    %s")), "B", ""},
		{"slanted", "#####\n#1  #\n #  1#\n #####\n", "!", "row 1: the row is not in line with the others"},
	} {
		t.Run(e.name, func(t *testing.T) { read(e.input).expect(t, e.outline, e.message) })
	}
}

// forms are a drawing by itself, and in a record.
func forms(rows []string) []string {
	list, _ := json.Marshal(rows)
	return []string{strings.Join(rows, "\n"), fmt.Sprintf(`{"board":%s}`, list)}
}

// An outline may look too much like a damaged rectangle to be read, but is never misread.
func TestDrawnBoardsAreTheSamePuzzles(t *testing.T) {
	t.Parallel()
	const boards = 2_000
	rng := rand.New(rand.NewPCG(5, 6))
	refused := 0
	for range boards {
		board := []boardtest.Family{boardtest.Level, boardtest.Judge}[rng.IntN(2)](rng)
		for _, input := range forms(drawn(board, rng.IntN(2) == 0)) {
			switch got := read(input); {
			case got.outline() == "!":
				refused++
			case len(got.cases) != 1 || !samePuzzle(got.cases[0].Board, board):
				t.Errorf("%s\ngave %+v", input, got)
			}
		}
	}
	if refused > 2*boards/100 {
		t.Errorf("%d of %d drawings were refused", refused, 2*boards)
	}
}

func TestGameLevelsAreReadAsOutlines(t *testing.T) {
	t.Parallel()
	dir, ok := testserver.Shared(t, "corpora")
	if !ok {
		t.Skip("the game's levels, in ../shared/corpora, are not there")
	}
	text, err := os.ReadFile(filepath.Join(dir, "gravnic80.in"))
	if err != nil {
		t.Fatal(err)
	}
	levels := read(string(text)).cases
	if len(levels) != 80 {
		t.Fatalf("got %d levels", len(levels))
	}
	for i, level := range levels {
		for _, input := range slices.Concat(forms(drawn(level.Board, true)), forms(drawn(level.Board, false))) {
			if got := read(input); len(got.cases) != 1 || got.messages != nil || !samePuzzle(got.cases[0].Board, level.Board) {
				t.Errorf("level %d is misread: %q\n%s", i+1, got.messages, input)
			}
		}
	}
}

// Whichever character of a rectangle is dropped or doubled, it is refused or still the same puzzle.
func TestNoSlipInARectangleGivesAnotherPuzzle(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(7, 8))
	for range 6_000 {
		board := []boardtest.Family{boardtest.Level, boardtest.Judge, boardtest.Wild(6, 6)}[rng.IntN(3)](rng)
		rows := board.Rows()
		margin := strings.Repeat(" ", rng.IntN(2))
		for i := range rows {
			rows[i] = margin + rows[i]
		}
		text := strings.Join(rows, "\n")
		at := rng.IntN(len(text))
		rows = strings.Split(text[:at]+strings.Repeat(text[at:at+1], 2*rng.IntN(2))+text[at+1:], "\n")
		size := fmt.Sprintf("%d %d\n", board.Height(), board.Width())
		for _, input := range append(forms(rows), size+strings.Join(rows, "\n")) {
			got := read(input)
			refused := got.err != nil || strings.Contains(got.outline(), "!")
			same := len(got.cases) == 1 && samePuzzle(got.cases[0].Board, board)
			if !refused && !same || text[at] != '\n' && len(got.cases) != 1 {
				t.Errorf("%s\ngave %+v", input, got)
			}
		}
	}
}
