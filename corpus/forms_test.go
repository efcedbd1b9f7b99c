package corpus_test

import (
	"archive/tar"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/fangems/fangems/corpus"
)

type form struct {
	name string
	of   func(string) string
}

// typings are ways to type or paste the same lines.
func typings() []form {
	spaces := func(with string) func(string) string {
		return func(s string) string { return replace(s, " ", with) }
	}
	lines := func(format string) func(string) string { return func(s string) string { return eachLine(s, format) } }
	return []form{
		{"as is", strings.Clone},
		{"no-break spaces", spaces("\u00a0")},
		{"ideographic spaces", spaces("\u3000")},
		{"entities", spaces("&nbsp;")},
		{"mojibake", spaces("Â\u00a0")},
		{"full width", func(s string) string { return replace(s, "#", "＃", "1", "１") }},
		{"indented", lines("   %s  ")},
		{"tabbed", lines("\t%s\t")},
		{"quoted mail", lines("> %s")},
		{"spreadsheet", lines("%s;;")},
		{"zero width", lines("  \u200b%s\u200e")},
		{"double spaced", lines("%s\n")},
		{"fenced", func(s string) string {
			return "Here are the boards:\n\n```\n" + eachLine(s, "%s") + "\n```\nGood luck!\n"
		}},
	}
}

// savings are ways to store the same text.
func savings() []form {
	le, be := binary.LittleEndian, binary.BigEndian
	crlf := func(s string) string { return replace(s, "\n", "\r\n") }
	return []form{
		{"LF", strings.Clone},
		{"CRLF", crlf},
		{"CR", func(s string) string { return replace(s, "\n", "\r") }},
		{"Ctrl-Z", func(s string) string { return crlf(s) + "\x1a" }},
		{"padded with zeros", func(s string) string { return s + strings.Repeat("\x00", 300) }},
		{"UTF-8 mark", func(s string) string { return "\ufeff" + s }},
		{"UTF-16LE mark", func(s string) string { return inUTF16(le, "\ufeff"+crlf(s)) }},
		{"UTF-16BE mark", func(s string) string { return inUTF16(be, "\ufeff"+s) }},
		{"UTF-16LE", func(s string) string { return inUTF16(le, s) }},
		{"UTF-16BE", func(s string) string { return inUTF16(be, crlf(s)) }},
		{"UTF-32LE mark", func(s string) string { return inUTF32(le, "\ufeff"+s) }},
		{"UTF-32BE mark", func(s string) string { return inUTF32(be, "\ufeff"+s) }},
		{"UTF-32LE", func(s string) string { return inUTF32(le, s) }},
		{"UTF-32BE", func(s string) string { return inUTF32(be, s) }},
		{"gzip members", func(s string) string { return inGzip(s[:len(s)/2]) + inGzip(s[len(s)/2:]) }},
	}
}

// separators are what may stand between boards.
func separators() []string {
	return []string{"\n", "", "next\n", "\n\n\n", "####\n", "#1 2#\n", "2\n", "5 9\n"}
}

func TestEveryLayoutInEveryTyping(t *testing.T) {
	for _, e := range layouts() {
		for _, typing := range typings() {
			if got := read(typing.of(e.input)); len(got.cases) > 0 && got.outline() != e.outline || len(got.cases) == 0 && strings.Trim(e.outline, "-") != "" {
				t.Errorf("%s, %s: got %s, want %s; %q %v", e.name, typing.name, got.outline(), e.outline, got.messages, got.err)
			}
		}
	}
}

func TestEveryLayoutInEverySaving(t *testing.T) {
	for _, e := range layouts() {
		for _, saving := range savings() {
			t.Run(e.name+"/"+saving.name, func(t *testing.T) { read(saving.of(e.input)).expect(t, e.outline, e.message) })
		}
	}
}

func TestEveryDamageInEverySetting(t *testing.T) {
	for _, e := range damages() {
		for _, typing := range typings() {
			for i, separator := range separators() {
				saving := savings()[(i+len(e.name))%len(savings())]
				input := "4\n" + strings.Join([]string{sizedA, e.input, e.input, sizedC, ""}, separator)
				if got := read(saving.of(typing.of(input))); got.outline() != "A!!C" {
					t.Errorf("%s, %s, %s, separator %q: got %s; %q", e.name, typing.name, saving.name, separator, got.outline(), got.messages)
				}
			}
		}
	}
}

func TestEveryDamageAmongBareGrids(t *testing.T) {
	for _, e := range damages() {
		size, grid, _ := strings.Cut(e.input, "\n")
		if size != "5 9" || e.name == "missing row" || e.name == "extra row" || e.name == "other walls" {
			continue // only a size line shows these
		}
		// These leave an outline that is closed, around the same puzzle.
		closed := map[string]string{"gap on top": "ABBC", "gap in a corner": "ABBC", "gap below": "ABBC", "long bottom": "A??C"}
		for _, separator := range []string{"\n", "next\n", "\n\n# Next\n\n"} {
			if got := read(strings.Join([]string{gridA, grid, grid, gridC}, separator)); got.outline() != cmp.Or(closed[e.name], "A!!C") {
				t.Errorf("%s, separator %q: got %s; %q", e.name, separator, got.outline(), got.messages)
			}
		}
	}
}

func TestFilesOfAnyTwoSavingsJoin(t *testing.T) {
	for _, first := range savings() {
		for _, second := range savings() {
			marked := strings.Contains(second.name, "mark") || !strings.HasPrefix(second.name, "UTF")
			if !marked && strings.HasPrefix(first.name, "UTF") || strings.Contains(first.name, "zeros") || !marked && first.name == "Ctrl-Z" ||
				second.name == "gzip members" && first.name != second.name {
				continue // nothing shows where the second begins, or in what
			}
			t.Run(first.name+"+"+second.name, func(t *testing.T) { read(first.of(clean)+second.of(clean)).expect(t, "ABCABC", "") })
		}
	}
}

func TestIDsKeepTheirCharactersInEverySaving(t *testing.T) {
	const id = `"é上，图😀"`
	text := `{"id":` + id + "," + record(gridA)[1:]
	for _, saving := range savings() {
		for _, tail := range []string{"", "\n", "\x1a"} {
			if got := read(saving.of(text) + tail); got.outline() != "A" || got.cases[0].ID != id {
				t.Errorf("%s and %q: got %+v", saving.name, tail, got)
			}
		}
	}
}

func TestOddText(t *testing.T) {
	for _, e := range []example{
		{"Latin-1", "Caf\xe9\n" + replace(clean, " ", "\xa0"), "ABC", ""},
		{"dots", replace(clean, "#1  2#", "#1..2#", "@   #", "@…#", "#2 2", "#2·2"), "ABC", ""},
		{"CR CR LF", replace(clean, "\n", "\r\r\n"), "ABC", ""},
		{"form feeds", ignored("\f"), "ABC", ""},
		{"bytes on the ignored line", ignored("\x01\xfe\x00\x7f\xc3"), "ABC", ""},
		{"quoted rows", eachLine(gridA, `"%s",`), "A", ""},
		{"tab for spaces", replace(clean, "#1  2#", "#1\t2#"), "ABC", "case 1: line 4: the row has tabs"},
		{"tab of no usual width", replace(clean, "#3  #  1#", "#3\t1#"), "A!C", "line 10, column 3: a tab"},
		{"unmarked UTF-16 under a title", inUTF16(binary.LittleEndian, "测试数据 😀\n"+clean), "ABC", ""},
		{"wide floor under a title, LE", inUTF16(binary.LittleEndian, "Тесты\r\n"+replace(clean, " ", "\u3000")), "ABC", ""},
		{"wide floor under a title, BE", inUTF16(binary.BigEndian, "测试\n"+replace(clean, " ", "\u3000")), "ABC", ""},
		{"wide floor under a title, UTF-32", inUTF32(binary.LittleEndian, "测试\n"+replace(clean, " ", "\u3000")), "ABC", ""},
		{"bytes, then wide floor", clean + inUTF16(binary.LittleEndian, replace(clean, " ", "\u3000")) + clean, "ABCABCABC", ""},
		{"UTF-16 with no last line end, then bytes", inUTF16(binary.LittleEndian, "\ufeff"+strings.TrimSpace(clean)) + clean, "ABCABC", ""},
		{"UTF-16, then bytes under a long title", inUTF16(binary.BigEndian, clean) + strings.Repeat("title ", 2000) + "\n" + clean, "ABCABC", ""},
		{"long line of UTF-16", inUTF16(binary.LittleEndian, "\ufeff"+ignored(strings.Repeat("上😀", 5000))), "ABC", ""},
		{"hole of zeros", replace(clean, "#1  2#", "#1 \x00\x00\x00\x00 2#"), "!BC", "case 1"},
		{"longest line", ignored(strings.Repeat("x", corpus.MaxLineLength)), "ABC", ""},
	} {
		t.Run(e.name, func(t *testing.T) { read(e.input).expect(t, e.outline, e.message) })
	}
}

func TestCompression(t *testing.T) {
	bz2, err := os.ReadFile("testdata/clean.in.bz2")
	if err != nil {
		t.Fatal(err)
	}
	for method, data := range map[string]string{"gzip": inGzip(clean), "zstd": inZstd(clean), "xz": inXZ(clean), "bzip2": string(bz2)} {
		t.Run(method, func(t *testing.T) {
			read(data).expect(t, "ABC", "")
			read(data+data).expect(t, "ABCABC", "")
			read(inGzip(data)).expect(t, "ABC", "")
			readFrom(iotest.OneByteReader(strings.NewReader(data)), corpus.ReadOptions{}).expect(t, "ABC", "")
			read(clean+data).expect(t, "ABC", method+" data follows plain text")
			for size := 6; size < len(data); size++ {
				got := read(data[:size])
				if _, ok := errors.AsType[*corpus.InputError](got.err); !ok || got.outline() != "ABC"[:len(got.cases)] || !strings.Contains(got.err.Error(), method) {
					t.Errorf("cut to %d of %d bytes: got %s and %v", size, len(data), got.outline(), got.err)
				}
			}
		})
	}
	damaged := []byte(inGzip(clean))
	damaged[len(damaged)-6]++
	read(string(damaged)).expect(t, "ABC", "the gzip data is damaged")
	read(inGzip(inGzip(inGzip(inGzip(clean))))).expect(t, "", "compressed more than 3 times")
}

func TestRefusals(t *testing.T) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	if err := errors.Join(w.WriteHeader(&tar.Header{Name: "1.in"}), w.Close()); err != nil {
		t.Fatal(err)
	}
	noise := make([]byte, 1<<16)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(noise)
	for _, e := range []example{
		{name: "empty", message: "no boards: the input is empty"},
		{name: "blank", input: "\ufeff \r\n\n", message: "no boards: the input is empty"},
		{name: "answers", input: "DLU\n-1\n", message: "no boards: expected rows"},
		{name: "web page", input: "<html>\n404\n</html>\n", message: "no boards"},
		{name: "tar", input: archive.String(), message: "a tar archive"},
		{name: "tar in gzip", input: inGzip(archive.String()), message: "a tar archive"},
		{name: "zip", input: "PK\x03\x04" + clean, message: "a zip archive"},
		{name: "noise", input: string(noise), message: "binary data"},
		{name: "a little noise", input: string(noise[:200]), message: "binary data"},
	} {
		t.Run(e.name, func(t *testing.T) {
			got := read(e.input)
			if got.expect(t, "", e.message); !errors.As(got.err, new(*corpus.InputError)) {
				t.Errorf("got the error %#v", got.err)
			}
		})
	}
	got := readFrom(strings.NewReader(inGzip(clean)), corpus.ReadOptions{MaxBytes: 50})
	if got.expect(t, "A", "the limit is 50 bytes"); !errors.Is(got.err, corpus.ErrTooLarge) {
		t.Errorf("got %v", got.err)
	}
}

type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (n int, _ error) {
	for n < len(p) {
		copied := copy(p[n:], e.text[e.at:])
		n, e.at = n+copied, (e.at+copied)%len(e.text)
	}
	return n, nil
}

func TestEndlessInputIsRefusedInBoundedMemory(t *testing.T) {
	for _, e := range []struct{ head, repeated, message string }{
		{"1\n5 9\n", strings.Repeat("#", 999), "line 3: the line is longer than the limit of 4 MiB"},
		{"", strings.Repeat("\x00", 999), "binary data"},
		{"", "\n", "no board ends within the limit"},
		{"1\n999999999 999\n", strings.Repeat("#", 999) + "\n", "no board ends within the limit"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		readFrom(io.MultiReader(strings.NewReader(e.head), &endless{text: e.repeated}), corpus.ReadOptions{}).expect(t, "", e.message)
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 64<<20 {
			t.Errorf("%q: allocated %d MiB", e.message, (after.TotalAlloc-before.TotalAlloc)>>20)
		}
	}
}

func TestFailureOfTheSourceIsNotTheInputsFault(t *testing.T) {
	failure := errors.New("the disk is on fire")
	for _, head := range []string{"", "3\n", clean[:60], inGzip(clean)[:30], inZstd(clean)[:30]} {
		got := readFrom(io.MultiReader(strings.NewReader(head), iotest.ErrReader(failure)), corpus.ReadOptions{})
		if !errors.Is(got.err, failure) || errors.As(got.err, new(*corpus.InputError)) || strings.Contains(got.outline(), "!") {
			t.Errorf("after %q: got %s and %v", head, got.outline(), got.err)
		}
	}
}

// A reader that stands for a pipe whose writer has more to say, but not yet.
type notYet struct{ t *testing.T }

func (n notYet) Read([]byte) (int, error) {
	n.t.Error("the reader waited for more")
	return 0, io.EOF
}

func TestBoardIsDeliveredAsSoonAsItHasArrived(t *testing.T) {
	for input, boards := range map[string]int{
		"9\n" + sizedA: 1, sizedA + "\n" + sizedB: 2, replace(sizedA, "\n", "\r"): 1, gridA + "\n": 1,
		record(gridA): 1, record(gridA) + record(gridB): 2, inUTF16(binary.LittleEndian, sizedA): 1,
	} {
		reader := corpus.NewReader(io.MultiReader(strings.NewReader(input), notYet{t}), corpus.ReadOptions{})
		for range boards {
			if c, err := reader.Next(); err != nil || c.Invalid != "" || t.Failed() {
				t.Fatalf("%q: got %+v, %v", input, c, err)
			}
		}
	}
}
