package corpus_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"github.com/fangems/fangems/corpus"
)

// Three boards, and the same with their size lines.
const (
	gridA = "######\n#1  2#\n#2 @1#\n######\n"
	gridB = "#########\n#3  #  1#\n# @   # #\n#1 #   3#\n#########\n"
	gridC = "#####\n#2 2#\n#####\n"

	sizedA = "4 6\n" + gridA
	sizedB = "5 9\n" + gridB
	sizedC = "3 5\n" + gridC

	clean = "3\n" + sizedA + "\n" + sizedB + "\n" + sizedC + "\n"
)

// A reading is all that a reader made of an input.
type reading struct {
	cases    []corpus.Case
	messages []string
	missing  int
	err      error
}

func readFrom(r io.Reader, options corpus.ReadOptions) (got reading) {
	options.Report = func(m corpus.Message) { got.messages = append(got.messages, m.String()) }
	reader := corpus.NewReader(r, options)
	for {
		c, err := reader.Next()
		if err != nil {
			if got.missing = reader.Files()[0].Missing; !errors.Is(err, io.EOF) {
				got.err = err
			}
			return got
		}
		got.cases = append(got.cases, c)
	}
}

func read(input string) reading { return readFrom(strings.NewReader(input), corpus.ReadOptions{}) }

// outline has a letter for each known board, "!" for an invalid one, "?" for
// any other, and "-" for a missing one.
func (r reading) outline() string {
	var outline strings.Builder
	for _, c := range r.cases {
		name, known := map[string]string{gridA: "A", gridB: "B", gridC: "C", "\n": "!"}[c.Board.String()+"\n"]
		if !known {
			name = "?"
		}
		outline.WriteString(name)
	}
	return outline.String() + strings.Repeat("-", min(r.missing, 9))
}

// expect wants the outline, and a message that contains the given text, or none if that is "".
func (r reading) expect(t *testing.T, outline, message string) {
	t.Helper()
	said := strings.Join(r.messages, "\n")
	if r.err != nil {
		said += "\nerror: " + r.err.Error()
	}
	if r.outline() != outline || !strings.Contains(said, message) || message == "" && said != "" {
		t.Errorf("got %s and %q\nwant %s and %q", r.outline(), said, outline, message)
	}
}

func replace(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func eachLine(text, format string) string {
	var all strings.Builder
	for line := range strings.Lines(text) {
		fmt.Fprintf(&all, format+"\n", strings.TrimSuffix(line, "\n"))
	}
	return all.String()
}

func jsonLine(grid string) string {
	return `{"board":["` + strings.Join(strings.Split(strings.TrimSpace(grid), "\n"), `","`) + `"]}` + "\n"
}

func inUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func inUTF32(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, c := range text {
		data = order.AppendUint32(data, uint32(c))
	}
	return string(data)
}

func compressed[W io.WriteCloser](text string, open func(io.Writer) (W, error)) string {
	var buffer bytes.Buffer
	w, err := open(&buffer)
	if err != nil {
		panic(err)
	}
	if _, err := io.WriteString(w, text); errors.Join(err, w.Close()) != nil {
		panic("cannot compress")
	}
	return buffer.String()
}

func inGzip(text string) string {
	return compressed(text, func(w io.Writer) (*gzip.Writer, error) { return gzip.NewWriterLevel(w, gzip.HuffmanOnly) })
}

func inZstd(text string) string {
	return compressed(text, func(w io.Writer) (*zstd.Encoder, error) { return zstd.NewWriter(w, zstd.WithEncoderConcurrency(1)) })
}

func inXZ(text string) string { return compressed(text, xz.WriterConfig{DictCap: 4096}.NewWriter) }
