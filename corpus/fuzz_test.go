package corpus_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode"
	"unicode/utf8"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/boardtest"
)

func FuzzReader(f *testing.F) {
	for _, e := range layouts() {
		f.Add(e.input)
	}
	for _, e := range damages() {
		f.Add(between(e.input))
	}
	for _, list := range printedLists() {
		f.Add("id,board\n1,\"" + replace(list, `"`, `""`) + "\"\n")
	}
	f.Add(stepped + "\n" + horned + "#2\n" + diamond + stepped)
	for _, saving := range savings() {
		f.Add(saving.of(clean + `{"id":"a",` + jsonLine(gridA)[1:] + "```\nid,board\n1,\"" + gridC + "\"\n"))
	}
	f.Fuzz(checkReading)
}

// checkReading holds the reader to what it promises of any input at all.
func checkReading(t *testing.T, input string) {
	options := corpus.ReadOptions{MaxBytes: 1 << 20}
	got := readFrom(strings.NewReader(input), options)
	if got.err != nil && !errors.As(got.err, new(*corpus.InputError)) {
		t.Fatalf("the error %v is not the input's", got.err)
	}
	if got.err == nil && len(got.cases) == 0 && len(got.messages) == 0 {
		t.Fatalf("nothing was read of %q, and nothing said", input)
	}
	said := strings.Join(got.messages, " ")
	if !utf8.ValidString(said) || strings.ContainsFunc(said, unicode.IsControl) || slices.ContainsFunc(got.messages, func(m string) bool { return len(m) > 700 }) {
		t.Fatalf("messages unfit for a terminal: %q", said)
	}
	answers := make([]corpus.Answer, len(got.cases))
	for i, c := range got.cases {
		if c.Number != i+1 || c.Line < 1 || (c.Invalid == "") == (c.Board == engine.Board{}) || !strings.Contains(said, c.Invalid) {
			t.Fatalf("case %d is %+v, with the messages %q", i+1, c, said)
		}
		answers[i].Case = c
	}
	again := read(write(t, corpus.JSONL, "case,id,board", answers...))
	if !slices.EqualFunc(got.cases, again.cases, func(a, b corpus.Case) bool { return a.Board == b.Board && a.ID == b.ID }) {
		t.Fatalf("written and read again, %+v became %+v", got.cases, again.cases)
	}
	options.Strict = true
	checkExactness(t, input, readFrom(strings.NewReader(input), options))
	options.Strict = false
	if slow := readFrom(iotest.OneByteReader(strings.NewReader(input)), options); got.err == nil && !reflect.DeepEqual(slow, got) {
		t.Fatalf("a byte at a time, %+v became %+v", got, slow)
	}
}

// checkExactness wants an input of which a strict reader says nothing to be the judge's form of its boards.
func checkExactness(t *testing.T, input string, got reading) {
	if got.err != nil || got.messages != nil {
		return
	}
	var form strings.Builder
	fmt.Fprintf(&form, "^%d\n", len(got.cases))
	for _, c := range got.cases {
		fmt.Fprintf(&form, "%d %d\n%s\n[ -~]*\n", c.Board.Height(), c.Board.Width(), c.Board)
	}
	if !regexp.MustCompile(form.String() + "$").MatchString(input) {
		t.Fatalf("%q passed for the judge's format", input)
	}
}

// Whatever one slip does to the rows of a board, the others are read as they
// were, and that one is either as it was or spoken of.
func TestOneSlipCostsOneBoard(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		var boards [4]engine.Board
		separator, input := separators()[rng.IntN(len(separators()))], "4\n"
		for i := range boards {
			boards[i] = []boardtest.Family{boardtest.Level, boardtest.Judge, boardtest.Wild(8, 8)}[rng.IntN(3)](rng)
			rows := boards[i].Rows()
			// With a second row of wall to take for the bottom one, a slip can leave a valid file.
			if i == 1 && !slices.Contains(rows[1:len(rows)-1], rows[0]) {
				rows = slip(rng, rows)
			}
			input += fmt.Sprintf("%d %d\n%s\n%s", boards[i].Height(), boards[i].Width(), strings.Join(rows, "\n"), separator)
		}
		got := read(input)
		if len(got.cases) != len(boards) {
			t.Fatalf("%d cases in\n%s\n%q", len(got.cases), input, got.messages)
		}
		for i, c := range got.cases {
			if c.Board != boards[i] && (i != 1 || len(got.messages) == 0) {
				t.Fatalf("case %d is misread in\n%s\n%q", i+1, input, got.messages)
			}
		}
	}
}

func slip(rng *rand.Rand, rows []string) []string {
	i := rng.IntN(len(rows))
	at := rng.IntN(len(rows[i]))
	left, right := rows[i][:at], rows[i][at:]
	slips := [][]string{
		{}, {""}, {"oops"}, {rows[i], rows[i]}, {rows[i], "oops"}, {left}, {left, right},
		{left + right[1:]}, {left + "#" + right}, {left + "x" + right[1:]}, {rows[i][1:]},
	}
	chosen := slips[rng.IntN(len(slips))]
	if i == len(rows)-1 && len(chosen) == 2 && chosen[0] == rows[i] {
		return rows // a line after the last row is the ignored line
	}
	return slices.Replace(rows, i, i+1, chosen...)
}

// A fuzzer that changes bytes is slow to find odd orders of whole lines.
func TestAnyOrderOfLines(t *testing.T) {
	t.Parallel()
	pieces := []string{
		"", "", "0", "1", "3", "3 5", "2 2", "1 1", "0 5", "5 0", "4x5", "#", "##", "###", "#####", "#####", "#####", "#1 1#", "#1 1#", "#1\t#", "#1 1", " 1 1#",
		"#####1", "#####3 5", "##########", "#####{", "#####é", "## ##", " ###", "  #", ".#1#", "#2", "['###' '#1#'", "XXXXX", "X1 1X", "words", "# a heading", "```", "\ufeff1", "\x01\x02", "\"", "\"\"",
		"{", "}", "[", "]", "[{", `"board": [`, `"#####",`, `{"board":["3 5"]}`, `{"board":["",""]}`, `["#"]`, "id,board", "board", `1,"#####`, `#####"`, "1,",
	}
	rng := rand.New(rand.NewPCG(3, 4))
	for range 5_000 {
		lines := make([]string, 1+rng.IntN(12))
		for i := range lines {
			lines[i] = pieces[rng.IntN(len(pieces))]
		}
		checkReading(t, strings.Join(lines, "\n"))
	}
}
