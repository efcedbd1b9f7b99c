package corpus_test

import (
	"strings"
	"testing"

	"github.com/fangems/fangems/corpus"
)

// between is the clean file with something else in the place of board B.
func between(middle string) string { return "3\n" + sizedA + "\n" + middle + "\n" + sizedC + "\n" }

func ignored(line string) string {
	return "3\n" + sizedA + line + "\n" + sizedB + line + "\n" + sizedC + line + "\n"
}

type example struct{ name, input, outline, message string }

func layouts() []example {
	const bare = gridA + "\n" + gridB + "\n" + gridC
	return []example{
		{"clean", clean, "ABC", ""},
		{"ignored words", ignored("next, please"), "ABC", ""},
		{"ignored wall", ignored("#########"), "ABC", ""},
		{"ignored row", ignored("#1  2#"), "ABC", ""},
		{"ignored size", ignored("5 9"), "ABC", ""},
		{"ignored zeros", ignored("0 0"), "ABC", ""},
		{"ignored number", ignored("1"), "ABC", ""},
		{"ignored JSON", ignored(`{"note": 1}`), "ABC", ""},
		{"ignored header", ignored("id,board"), "ABC", ""},
		{"no ignored line", "3\n" + sizedA + sizedB + sizedC, "ABC", ""},
		{"blank lines", "\n\n" + replace(clean, "\n\n", "\n\n\n\n"), "ABC", ""},
		{"blank line in a board", replace(clean, "# @   # #\n", "# @   # #\n\n"), "ABC", ""},
		{"no count", clean[2:], "ABC", ""},
		{"no count, ignored numbers", ignored("7")[2:], "ABC", ""},
		{"count with words", "3 boards" + clean[1:], "ABC", ""},
		{"other sizes", replace(clean, "4 6", "4x6", "5 9", "5,\t9", "3 5", "3 × 5 easy"), "ABC", ""},
		{"numbers that may be counts", "1\n" + sizedA + "\n2\n" + sizedB, "AB-", "line 8: the count says 2, but 1 board follows"},
		{"closing zero", clean + "0\n", "ABC", ""},
		{"closing zeros", clean + "0 0\n", "ABC", ""},
		{"title", "Round 2, set 14\n=======\n\n" + clean + "That is all.\n", "ABC", ""},
		{"title of numbers", "2031 12\n" + clean, "ABC", ""},
		{"title like a header", "round,board\n" + clean, "ABC", ""},
		{"banner", "###########\n# Round 2 #\n###########\n" + clean, "ABC", ""},
		{"markdown", "# Tests\n\n## 1\n\n```text\n" + sizedA + "```\n\n## 2\n\nSee #4.\n```\n" + sizedB + "```\n[link]\n" + sizedC, "ABC", ""},
		{"prose after a size", "4 6\nthe first:\n" + gridA, "!", `the line "the first:" is inside the board`},
		{"bare", bare, "ABC", ""},
		{"bare with a count", "3\n" + bare, "ABC", ""},
		{"bare with no gap", gridA + gridB + "\n" + gridC, "!C", "line 5: row 5: wall crosses the drawing here, so it may be two boards"},
		{"bare with labels", "Case #1:\n" + gridA + "Case #2:\n" + gridB + "#3\n" + gridC, "ABC", ""},
		{"bare with rules", gridA + "\n############\n\n" + gridB + "-----\n" + gridC, "ABC", ""},
		{"bare under a banner", "###########\n# Round 2 #\n###########\n\n" + bare, "ABC", ""},
		{"bare twins", gridA + gridA, "!", "give the size of the one"},
		{"bare with an inner wall", gridA + gridA[7:], "?", ""},
		{"bare with a blank line", replace(gridB, "# @   # #\n", "# @   # #\n\n"), "!!", "a gap in the border"},
		{"bare with other walls", gridA + "\n" + replace(gridB, "#", "X") + "\n" + gridC, "A!C", "case 2: line 6, column 1: unknown character 'X'"},
		{"bare with walls of digits", gridA + "\n" + replace(gridC, "#", "9", " ", "0") + "\n" + gridC, "A!C", "unknown character '9'"},
		{"bare in a box", gridA + "\n┌───┐\n│1 1│\n└───┘\n\n" + gridC, "A!C", "unknown character '┌'"},
		{"outline with other walls", replace(stepped, "#", "*") + "\n" + gridC, "!C", "unknown character '*'"},
		{"other walls with a gap", "XXXXX\nX1 1\nX # X\nXXXXX\n\n" + gridC, "!C", "unknown character 'X'"},
		{"outlines with other walls", replace(horned+"\n"+diamond, "#", "X") + "\n" + gridC, "!!C", "unknown character 'X'"},
		{"answers after the boards", clean + "L\nLDL\nLU\n", "ABC", ""},
		{"ruled headings", "-----\n2031-1\n-----\n" + gridA + "=====\nNo. 2\n=====\n# B\n" + gridB + "\nNo. #3\n" + gridC, "ABC", ""},
		{"bare with letters for gems", gridA + "\n" + replace(gridC, "2", "R") + "\n" + gridC, "A!C", "unknown character 'R'"},
		{"bare with a word of gems", gridA + "\n######\n#RGB #\n# @  #\n######\n", "A!", "unknown character 'R'"},
		{"rows in a program", gridA + "\nboard = ['#####', '#2 2#', '#####']\n", "A!", `holds rows, but is not a record`},
		{"title like a header, and a count", "Board\n1\n" + gridA, "A", ""},
		{"bare on one line", gridA + "\n##### #2 2# #####\n\n" + gridC, "A!C", "line 6"},
		{"banner of stars", "***********\n* Round 2 *\n***********\n" + bare, "ABC", ""},
		{"size lost", between(gridB), "ABC", ""},
		{"size damaged", between("5\n" + gridB), "ABC-----", "line 8: the count says 5"},
		{"joined", clean + clean, "ABCABC", ""},
		{"joined with no ignored line", "1\n" + sizedA + "2\n" + sizedB + sizedC, "ABC", ""},
		{"joined with no line end", strings.TrimSpace(clean) + clean, "ABCABC", ""},
		{"joined to a title with no line end", strings.TrimSpace(clean) + "More\n" + clean, "ABCABC", ""},
		{"joined to a size with no line end", strings.TrimSpace(sizedA) + sizedB, "AB", ""},
		{"bare joined with no line end", strings.TrimSpace(bare) + bare, "AB!BC", "it may be two boards"},
		{"joined after a cut", "3\n" + sizedA + "\n" + sizedB + "\n1\n" + sizedC, "ABC-", "line 1: the count says 3, but 2 boards follow"},
		{"joined inside a board", "2\n" + sizedA + "\n" + sizedB[:24] + "1\n" + sizedC, "A!C", "the board has 2"},
		{"count too low", "2" + clean[1:], "ABC", "warning: line 1: the count says 2, but 3 boards follow"},
		{"count of none", "0" + clean[1:], "ABC", "the count says 0"},
		{"count too high", "5" + clean[1:], "ABC--", "2 missing"},
		{"count past any integer", "99999999999999999999999" + clean[1:], "ABC---------", "billions"},
		{"count alone", "2\n", "--", "2 missing"},
		{"title of one number", "2031\n" + clean, "ABC", ""},
		{"cut in a size", "2\n" + sizedA + "\n5", "A-", "1 missing"},
		{"cut after a size", "2\n" + sizedA + "\n5 9\n", "A!", "case 2: line 8: the file ends inside the board, after 0 of its 5 rows"},
		{"cut in a board", "3\n" + sizedA + "\n" + sizedB[:28], "A!-", "after 3 of its 5 rows"},
		{"cut in the last row", "1\n" + sizedA[:len(sizedA)-3], "!", "cut short"},
		{"bare cut", gridA + "\n" + gridB[:30], "A!", "may have been cut short"},
		{"touching", "3 4\n####\n#11#\n####\n", "?", "warning: case 1: line 3, column 2: two gems of one colour touch"},
		{"rows past the size", "4 6\n" + gridA + gridA[7:] + "\n" + sizedC, "A!C", "case 2: line 6"},
		{"row lost before an ignored wall", replace(ignored("#########"), "# @   # #\n", ""), "A!C", "a row or the ignored line is missing"},
	}
}

// damages are what may become of board B.
func damages() []example {
	damage := func(name, old, damaged, message string) example {
		return example{name: name, input: strings.Replace(sizedB, old, damaged, 1), message: message}
	}
	return []example{
		damage("fourth colour", "#3", "#4", "line 10, column 2: unknown character '4': there are only three colours"),
		damage("letter", "@", "é", "line 11, column 3: unknown character 'é'"),
		damage("word", "@  ", "abc", "line 11, column 3: unknown character 'a'"),
		damage("gap on the left", "#3", " 3", "line 10, column 1: a gap in the border"),
		damage("gap on the right", "1#", "1 ", "line 10, column 9: a gap in the border"),
		damage("gap after a wall", "# #\n", "#  \n", "line 11, column 9: a gap in the border"),
		damage("text for the top", "#########", "oops", `line 9: the line "oops" is inside the board`),
		damage("gem in the border", "1#", "12", "line 10, column 9: a gap in the border"),
		damage("gap on top", "#########", "#### ####", "line 9, column 5: a gap in the border"),
		damage("gap in a corner", "#########", " ########", "line 9, column 1: a gap in the border"),
		damage("gap below", "3#\n####", "3#\n### ", "line 13, column 4: a gap in the border"),
		damage("short row", "@ ", "@", "line 11: row 3: the row is 8 squares wide, not 9"),
		damage("long row", "@", "@@", "line 11: row 3: the row is 10 squares wide, not 9"),
		damage("long bottom", "3#\n#", "3#\n##", "line 13: row 5: the row is 10 squares wide, not 9"),
		damage("missing row", "# @   # #\n", "", "line 8: the size line says 5 rows, but the board has 4: a row is missing"),
		damage("missing top", "#########\n", "", "a row is missing"),
		damage("missing bottom", "3#\n#########\n", "3#\n", "a row is missing"),
		damage("extra row", "# @   # #\n", "# @   # #\n#       #\n", "the board has 6: a row is extra"),
		damage("split row", "# @   # #", "# @\n  # #", "line 11, column 9: a gap in the border"),
		damage("joined rows", "1#\n", "1#", "line 10: row 2: the row is 18 squares wide, not 9"),
		damage("text inside", "1#\n", "1#\n-- page 2 --\n", `line 11: the line "-- page 2 --" is inside the board`),
		damage("size inside", "# @   # #", "  1   2  ", `line 11: the line "1   2" is inside the board`),
		damage("swapped size", "5 9", "9 5", "height and width are swapped"),
		damage("wrong width", "5 9", "5 8", "says 5 × 8, but the board is 5 × 9"),
		damage("low height", "5 9", "3 9", "says 3 rows, but the board has 5"),
		damage("high height", "5 9", "12 9", "says 12 rows, but the board has 5"),
		damage("large size", "5 9", "19 19", "the limit is 18 × 34"),
		damage("huge size", "5 9", "99999999999 99999999999", "the limit is 18 × 34"),
		{name: "collapsed", input: replace(sizedB, "   ", " ", "  ", " "), message: "line 10: row 2: the row is 7 squares wide, not 9: runs of spaces were probably collapsed"},
		{name: "other walls", input: replace(sizedB, "#", "X"), message: "line 9, column 1: unknown character 'X'"},
		{name: "too large", input: "40 40\n" + strings.Repeat(strings.Repeat("#", 40)+"\n", 40), message: "says 40 × 40, and the limit is 18 × 34"},
	}
}

func TestLayouts(t *testing.T) {
	t.Parallel()
	for _, e := range layouts() {
		t.Run(e.name, func(t *testing.T) { read(e.input).expect(t, e.outline, e.message) })
	}
}

func TestDamagedBoards(t *testing.T) {
	t.Parallel()
	for _, e := range damages() {
		t.Run(e.name, func(t *testing.T) {
			got := read(between(e.input))
			if got.expect(t, "A!C", e.message); len(got.messages) != 1 || got.messages[0] != "case 2: "+got.cases[1].Invalid {
				t.Errorf("the messages %q should be the case's own cause", got.messages)
			}
		})
	}
	read(between("5 9\n")).expect(t, "A!C", "the rows are missing")
	read(gridA+"\n"+strings.Repeat("#"+strings.Repeat(" ", 40)+"#\n", 50)+"\n"+gridC).expect(t, "A!C", "the board is 50 × 42, and the limit")
}

func TestStrict(t *testing.T) {
	t.Parallel()
	box := func(height, width int) string {
		wall, floor := strings.Repeat("#", width)+"\n", "#"+strings.Repeat(" ", width-2)+"#\n"
		return wall + "#1 1" + floor[4:] + strings.Repeat(floor, height-3) + wall
	}
	for _, e := range []example{
		{"clean", clean, "ABC", ""},
		{"ignored words", ignored("next"), "ABC", ""},
		{"largest", "1\n12 20\n" + box(12, 20) + "\n", "?", ""},
		{"tall", "1\n13 20\n" + box(13, 20), "!", "at most 12 rows and 20 columns"},
		{"wide", "1\n12 21\n" + box(12, 21), "!", "at most 12 rows and 20 columns"},
		{"no gem", "1\n3 3\n###\n#@#\n###\n", "!", "no gem"},
		{"touching", "1\n4 3\n###\n#2#\n#2#\n###\n", "!", "line 4, column 2: two gems of one colour touch"},
		{"51 boards", "51\n" + strings.Repeat(sizedC+"\n", 51), strings.Repeat("C", 50) + "!", "case 51: line 252: the judge promises at most 50"},
		{"count too low", "2" + clean[1:], "AB!", "the count on line 1 is only 2"},
		{"no count", clean[2:], "ABC", `line 1, column 1: not exactly the judge's format, so other programs may misread it: expected the count "3", found "4 6"`},
	} {
		t.Run(e.name, func(t *testing.T) {
			readFrom(strings.NewReader(e.input), corpus.ReadOptions{Strict: true}).expect(t, e.outline, e.message)
		})
	}
}
