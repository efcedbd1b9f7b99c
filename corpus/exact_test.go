package corpus_test

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/fangems/fangems/corpus"
)

func readStrictly(input string) reading {
	return readFrom(strings.NewReader(input), corpus.ReadOptions{Strict: true})
}

const untidy = "not exactly the judge's format, so other programs may misread it: "

func TestFirstDifferenceIsNamed(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("x", 5000)
	for _, e := range []struct{ input, place, cause string }{
		{"\ufeff" + clean, "line 1, column 1", `expected the count "3", found a byte-order mark`},
		{inUTF16(binary.LittleEndian, "\ufeff"+clean), "line 1, column 1", `expected the count "3", found the byte-order mark of UTF-16`},
		{inGzip(clean), "line 1, column 1", `expected the count "3", found gzip data`},
		{jsonLine(gridA), "line 1, column 1", `expected the count "1", found JSON`},
		{"\n" + clean, "line 1, column 1", `expected the count "3", found a blank line`},
		{clean + clean, "line 1, column 1", `expected the count "6", found "3"`},
		{replace(clean, "\n", "\r\n"), "line 1, column 2", "the line ends in CR or CRLF, not LF"},
		{replace(clean, "3 5", "03  5"), "line 15, column 1", `expected the size "3 5", found "03  5"`},
		{replace(clean, "#2 2#", "#2.2#"), "line 17, column 3", `expected the row "#2 2#", found "#2.2#"`},
		{replace(clean, "#2 2#", "#2 2# "), "line 17, column 6", `expected the row "#2 2#", found "#2 2# "`},
		{ignored(long + "é"), "line 7, column 5001", "the ignored line has the byte 0xc3, which is not printable ASCII"},
		{clean[:len(clean)-2], "line 18, column 6", "the last line has no line end"},
		{clean[:len(clean)-1], "line 19", "the file ends without the ignored line"},
		{clean + "\n", "line 20", "expected the end of the file, found a blank line"},
	} {
		want := []string{"warning: " + e.place + ": " + untidy + e.cause}
		if got := readStrictly(e.input); !slices.Equal(got.messages, want) {
			t.Errorf("got %q\nwant %q", got.messages, want)
		}
	}
	readStrictly(ignored(long)).expect(t, "ABC", "")
}

// Outside the ignored lines, a byte that is added or lost never goes unnoticed.
func TestNoChangedByteEscapesAStrictReader(t *testing.T) {
	t.Parallel()
	for at := range len(clean) {
		changed := []string{clean[:at] + clean[at+1:]}
		for _, c := range " 0\t\r\n\x00\x1a\u00a0" {
			if ignoredLine := at > 1 && clean[at-1:at+1] == "\n\n"; !ignoredLine || c != ' ' && c != '0' {
				changed = append(changed, clean[:at]+string(c)+clean[at:])
			}
		}
		for _, input := range changed {
			if got := readStrictly(input); len(got.messages) == 0 && got.err == nil {
				t.Errorf("nothing was said of %q", input)
			}
		}
	}
}
