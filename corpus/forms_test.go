package corpus_test

import (
	"archive/tar"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/textfile"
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
		{"UTF-8 mark", func(s string) string { return "\ufeff" + s }},
		{"UTF-16LE mark", func(s string) string { return inUTF16(le, "\ufeff"+crlf(s)) }},
		{"UTF-16BE mark", func(s string) string { return inUTF16(be, "\ufeff"+s) }},
		{"gzip members", func(s string) string { return inGzip(s[:len(s)/2]) + inGzip(s[len(s)/2:]) }},
	}
}

// separators are what may stand between boards.
func separators() []string {
	return []string{"\n", "", "next\n", "\n\n\n", "####\n", "#1 2#\n", "2\n", "5 9\n"}
}

func TestEveryLayoutInEveryTyping(t *testing.T) {
	t.Parallel()
	for _, e := range layouts() {
		for _, typing := range typings() {
			if strings.HasSuffix(e.name, "no line end") && (typing.name == "full width" || typing.name == "zero width") {
				continue // only plain walls are told from what was joined to them
			}
			if got := read(typing.of(e.input)); len(got.cases) > 0 && got.outline() != e.outline || len(got.cases) == 0 && strings.Trim(e.outline, "-") != "" {
				t.Errorf("%s, %s: got %s, want %s; %q %v", e.name, typing.name, got.outline(), e.outline, got.messages, got.err)
			}
		}
	}
}

func TestEveryLayoutInEverySaving(t *testing.T) {
	t.Parallel()
	for _, e := range layouts() {
		for _, saving := range savings() {
			t.Run(e.name+"/"+saving.name, func(t *testing.T) { read(saving.of(e.input)).expect(t, e.outline, e.message) })
		}
	}
}

func TestEveryDamageInEverySetting(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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

func TestFilesThatWereSavedAlikeJoin(t *testing.T) {
	t.Parallel()
	for _, saving := range savings() {
		for _, text := range []string{clean, strings.TrimSpace(clean), jsonLine(gridA) + jsonLine(gridB) + jsonLine(gridC)} {
			read(saving.of(text)+saving.of(text)).expect(t, "ABCABC", "")
		}
	}
}

func TestOtherEncodingsAreRefusedWithTheWayToConvert(t *testing.T) {
	t.Parallel()
	le, be := binary.LittleEndian, binary.BigEndian
	for _, text := range []string{clean, gridA, jsonLine(gridA)} {
		marked := "\ufeff" + text
		for i, input := range []string{
			inUTF16(le, text), inUTF16(be, text), inUTF32(le, text), inUTF32(le, marked), inUTF32(be, marked),
			text + inUTF16(le, marked), inUTF16(le, marked) + text, inUTF16(le, marked) + inUTF16(be, marked), replace(text, " ", "\xa0"),
		} {
			if got := read(input); !strings.Contains(fmt.Sprint(got.messages, got.err), "iconv") {
				t.Errorf("encoding %d of %q: got %q and %v", i, text, got.messages, got.err)
			}
		}
	}
}

func TestIDsKeepTheirCharactersInEverySaving(t *testing.T) {
	t.Parallel()
	const id = `"é上，图😀"`
	for _, saving := range savings() {
		if got := read(saving.of(`{"id":` + id + "," + jsonLine(gridA)[1:])); got.outline() != "A" || got.cases[0].ID != id {
			t.Errorf("%s: got %+v", saving.name, got)
		}
	}
}

func TestOddText(t *testing.T) {
	t.Parallel()
	for _, e := range []example{
		{"stray byte in a title", "Caf\xe9\x00\n" + clean, "ABC", ""},
		{"stray byte in another column", "name,board\ncaf\xe9,#####/#2 2#/#####\n", "C", ""},
		{"stray byte in an id", "id,board\ncaf\xe9,#####/#2 2#/#####\n", "!", `line 2: the "id" is not UTF-8`},
		{"dots", replace(clean, "#1  2#", "#1..2#"), "ABC", ""},
		{"CR CR LF", replace(clean, "\n", "\r\r\n"), "ABC", ""},
		{"form feeds", ignored("\f"), "ABC", ""},
		{"bytes on the ignored line", ignored("\x01\xfe\x00\x7f\xc3"), "ABC", ""},
		{"quoted rows", eachLine(gridA, `"%s",`), "A", ""},
		{"tab for spaces", replace(clean, "#1  2#", "#1\t2#"), "!BC", "case 1: line 4, column 3: a tab"},
		{"NUL in a row", replace(clean, "#1  2#", "#1 \x002#"), "!BC", `line 4, column 4: unknown character '\x00'`},
		{"NUL in a record", replace(jsonLine(gridC), " ", `\u0000`), "!", `row 2, column 3: unknown character '\x00'`},
		{"hole of zeros", replace(clean, "#3  #", "#\x00\x00\x00\x00"), "A", "line 10: binary data"},
		{"long line of UTF-16", inUTF16(binary.LittleEndian, "\ufeff"+ignored(strings.Repeat("上😀", 5000))), "ABC", ""},
		{"longest line", "1\n" + sizedA + strings.Repeat("x", textfile.MaxLineLength), "A", ""},
	} {
		t.Run(e.name, func(t *testing.T) { read(e.input).expect(t, e.outline, e.message) })
	}
}

func TestCompression(t *testing.T) {
	t.Parallel()
	bz2, err := os.ReadFile("testdata/clean.in.bz2")
	if err != nil {
		t.Fatal(err)
	}
	for method, data := range map[string]string{"gzip": inGzip(clean), "zstd": inZstd(clean), "xz": inXZ(clean), "bzip2": string(bz2)} {
		t.Run(method, func(t *testing.T) {
			read(data).expect(t, "ABC", "")
			read(data+data).expect(t, "ABCABC", "")
			read(inGzip(data)).expect(t, "", method+" data that was compressed again")
			readFrom(iotest.OneByteReader(strings.NewReader(data)), corpus.ReadOptions{}).expect(t, "ABC", "")
			read(clean+data).expect(t, "ABC", "binary data")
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
}

func TestWindowPastTheLimitIsNamed(t *testing.T) {
	t.Parallel()
	const firstBlock, dictionaryOf256MiB, windowOf256MiB = 12, 32, (28 - 10) << 3
	data := []byte(inXZ(clean))
	header := data[firstBlock:][:12] // of the first block, which ends in its checksum
	header[4] = dictionaryOf256MiB
	binary.LittleEndian.PutUint32(header[8:], crc32.ChecksumIEEE(header[:8]))
	read(string(data)).expect(t, "", "the xz data needs a window past the limit of 128 MiB")

	frame := append([]byte("\x28\xb5\x2f\xfd\x00"), windowOf256MiB, byte(len(sizedC)<<3|1), 0, 0) // of one raw block
	read(string(frame)+sizedC).expect(t, "", "the zstd data needs a window past the limit of 128 MiB")
}

func TestRefusals(t *testing.T) {
	t.Parallel()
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

func TestMemoryDoesNotGrowWithTheInput(t *testing.T) {
	for _, e := range []struct{ head, repeated, outline, message string }{
		{"1\n5 9\n", strings.Repeat("#", 999), "", "line 3: the line is longer than the limit of 4 MiB"},
		{"", strings.Repeat("\x00", 999), "", "binary data"},
		{"1\n999999999 999\n", strings.Repeat("#", 999) + "\n", "!", "the limit is 18 × 34"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		input := io.MultiReader(strings.NewReader(e.head), io.LimitReader(&endless{text: e.repeated}, 40<<20))
		readFrom(input, corpus.ReadOptions{}).expect(t, e.outline, e.message)
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 32<<20 {
			t.Errorf("%q: allocated %d MiB", e.message, (after.TotalAlloc-before.TotalAlloc)>>20)
		}
	}
}

func TestFailureOfTheSourceIsNotTheInputsFault(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	for input, boards := range map[string]int{
		"9\n" + sizedA: 1, sizedA + "\n" + sizedB: 2, replace(sizedA, "\n", "\r"): 1, gridA + "\n": 1,
		jsonLine(gridA): 1, jsonLine(gridA) + jsonLine(gridB): 2, inUTF16(binary.LittleEndian, "\ufeff"+sizedA): 1,
	} {
		reader := corpus.NewReader(io.MultiReader(strings.NewReader(input), notYet{t}), corpus.ReadOptions{})
		for range boards {
			if c, err := reader.Next(); err != nil || c.Invalid != "" || t.Failed() {
				t.Fatalf("%q: got %+v, %v", input, c, err)
			}
		}
	}
}
