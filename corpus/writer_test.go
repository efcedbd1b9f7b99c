package corpus_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
)

func write(t *testing.T, format corpus.Format, list string, answers ...corpus.Answer) string {
	t.Helper()
	fields, err := corpus.AnswerRecords.ParseFields(list)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	w, err := corpus.NewWriter(&out, corpus.WriteOptions{Format: format, Fields: fields})
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range answers {
		err = errors.Join(err, w.Write(a))
	}
	if err := errors.Join(err, w.Flush()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestAnalysesAreWrittenWithWhatIsKnown(t *testing.T) {
	board, err := engine.NewBoard("#####", "#1 1#", "#####")
	if err != nil {
		t.Fatal(err)
	}
	next := &corpus.Next{1, 0, 0, corpus.NoSolution}
	answer := corpus.Answer{
		Case: corpus.Case{Number: 1, Board: board}, Status: corpus.Solved, Moves: "DL", Error: "too large",
		Analysis: &corpus.Analysis{Solutions: new(big.Int).Lsh(big.NewInt(1), 70), Spare: []engine.Point{{Row: 1, Column: 2}}, Steps: []*corpus.Next{nil, next}},
	}
	answer.Analysis.Cascade = new(2)
	answer.Analysis.Luck = big.NewRat(3, 16)
	for want, options := range map[string]corpus.WriteOptions{
		`{"solutions":1180591620717411303424,"spare":[[2,3]]}` + "\n": {
			Format: corpus.JSONL, Records: corpus.AnalysisRecords, Fields: []corpus.Field{"solutions", "next", "positions", "dead", "spare"},
		},
		`{"cascade":2,"luck":0.1875}` + "\n":      {Format: corpus.JSONL, Records: corpus.AnalysisRecords, Fields: []corpus.Field{"cascade", "luck"}},
		`{"step":0}` + "\n" + `{"step":1}` + "\n": {Format: corpus.JSONL, Records: corpus.StepRecords, Fields: []corpus.Field{"step"}},
		"step,length,move,next,error\n0,2,D,,too large\n" + `1,1,L,"{""D"":1,""L"":0,""R"":0,""U"":null}",` + "\n": {
			Format: corpus.CSV, Records: corpus.StepRecords, Fields: []corpus.Field{"step", "length", "move", "next", "error"},
		},
	} {
		var out strings.Builder
		w, err := corpus.NewWriter(&out, options)
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(w.Write(answer), w.Flush()); err != nil || out.String() != want {
			t.Errorf("got %s and %v, want %s", &out, err, want)
		}
	}
}

func oneOfEachStatus() []corpus.Answer {
	answers := []corpus.Answer{
		{Status: corpus.Solved, Moves: "L", Source: corpus.FromSearch},
		{Status: corpus.Solved, Source: corpus.FromInspection},
		{Status: corpus.Unsolvable, Source: corpus.FromMemo},
		{Status: corpus.BeyondLimit, Source: corpus.FromSearch},
		{Status: corpus.GaveUp, Source: corpus.FromSearch, Error: "out of time"},
		{Status: corpus.Pending, Source: corpus.FromSearch},
		{Status: corpus.Invalid, Source: corpus.FromInspection, Error: `line 2: "<", é`},
	}
	for i := range answers {
		answers[i].File, answers[i].Number = "a.in", i+1
		if answers[i].Status != corpus.Invalid {
			answers[i].Board, answers[i].Key = read(gridC).cases[0].Board, engine.Key{0xab}
		}
	}
	return answers
}

func TestFormats(t *testing.T) {
	for format, want := range map[corpus.Format]string{
		corpus.Judge: "L\n\n-1\n-1\ngave-up\npending\ninvalid\n",
		corpus.JSONL: `{"file":"a.in","case":1,"status":"solved","moves":"L","length":1,"key":"KEY","source":"search"}
{"file":"a.in","case":2,"status":"solved","moves":"","length":0,"key":"KEY","source":"inspection"}
{"file":"a.in","case":3,"status":"unsolvable","key":"KEY","source":"memo"}
{"file":"a.in","case":4,"status":"beyond-limit","key":"KEY","source":"search"}
{"file":"a.in","case":5,"status":"gave-up","key":"KEY","source":"search","error":"out of time"}
{"file":"a.in","case":6,"status":"pending","key":"KEY","source":"search"}
{"file":"a.in","case":7,"status":"invalid","source":"inspection","error":"line 2: \"<\", é"}
`,
		corpus.CSV: `file,case,id,status,moves,length,key,source,error
a.in,1,,solved,L,1,KEY,search,
a.in,2,,solved,,0,KEY,inspection,
a.in,3,,unsolvable,,,KEY,memo,
a.in,4,,beyond-limit,,,KEY,search,
a.in,5,,gave-up,,,KEY,search,out of time
a.in,6,,pending,,,KEY,search,
a.in,7,,invalid,,,,inspection,"line 2: ""<"", é"
`,
	} {
		if got := write(t, format, "", oneOfEachStatus()...); got != replace(want, "KEY", engine.Key{0xab}.String()) {
			t.Errorf("%s:\n%s", format, got)
		}
	}
}

func TestOutputWithBoardsIsInput(t *testing.T) {
	answers := oneOfEachStatus()
	want := []string{`"=1+1"`, "-7", `"'=quoted"`, `"a,\"b\"\nc;d"`, "", `"é"`, `"invalid"`}
	for i, id := range want {
		answers[i].ID = id
	}
	for _, format := range []corpus.Format{corpus.JSONL, corpus.CSV} {
		for _, fields := range []string{"board", "board,moves", "id,board", "file,case,id,status,moves,length,key,source,error,board"} {
			got := read(write(t, format, fields, answers...))
			if got.outline() != "CCCCCC!" || strings.Contains(fields, "id") && !slices.Equal(ids(got), want) {
				t.Errorf("%s with %s: got %s and %q", format, fields, got.outline(), ids(got))
			}
		}
	}
}

func TestCSVKeepsAnIDThatComesLate(t *testing.T) {
	answers := oneOfEachStatus()[:2]
	answers[1].ID = `"late"`
	records, err := csv.NewReader(strings.NewReader(write(t, corpus.CSV, "", answers...))).ReadAll()
	if err != nil || records[0][2] != "id" || records[1][2] != "" || records[2][2] != "late" {
		t.Errorf("got %q, %v", records, err)
	}
}

func TestCSVHasNoFormulas(t *testing.T) {
	for _, text := range []string{"=A1", "+A1", "-A1", "@A1", "\t=A1", "\r=A1", "  =A1", "＝A1", "-1+2"} {
		id, _ := json.Marshal(text)
		out := write(t, corpus.CSV, "file,id,error", corpus.Answer{Case: corpus.Case{File: text, ID: string(id)}, Error: text})
		records, err := csv.NewReader(strings.NewReader(out)).ReadAll()
		if want := slices.Repeat([]string{"'" + text}, 3); err != nil || !slices.Equal(records[1], want) {
			t.Errorf("%q: got %q, %v", text, out, err)
		}
	}
	if out := write(t, corpus.CSV, "file", corpus.Answer{Case: corpus.Case{File: "a;=A1"}}); out != "file\n\"a;=A1\"\n" {
		t.Errorf("a semicolon is not quoted: %q", out)
	}
}

func TestBadOptions(t *testing.T) {
	for _, options := range []corpus.WriteOptions{
		{Format: "xml"},
		{Fields: []corpus.Field{corpus.FieldKey}},
		{Format: corpus.CSV, Fields: []corpus.Field{"colour"}},
		{Format: corpus.CSV, Fields: []corpus.Field{"key", "key"}},
	} {
		if _, err := corpus.NewWriter(io.Discard, options); err == nil {
			t.Errorf("%v was accepted", options)
		}
	}
}

func TestLongOutputIsWholeAndAFailureSticks(t *testing.T) {
	answers := slices.Repeat(oneOfEachStatus()[:1], 100_000)
	if write(t, corpus.Judge, "", answers...) != strings.Repeat("L\n", len(answers)) {
		t.Error("lines were lost")
	}
	r, closed := io.Pipe()
	_ = r.Close()
	w, _ := corpus.NewWriter(closed, corpus.WriteOptions{})
	for _, a := range answers {
		_ = w.Write(a)
	}
	if err := w.Flush(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkWrite(b *testing.B) {
	for _, format := range []corpus.Format{corpus.Judge, corpus.JSONL, corpus.CSV} {
		b.Run(string(format), func(b *testing.B) {
			w, _ := corpus.NewWriter(io.Discard, corpus.WriteOptions{Format: format})
			for a := oneOfEachStatus()[0]; b.Loop(); {
				_ = w.Write(a)
			}
		})
	}
}

func BenchmarkRead(b *testing.B) {
	const grid = "#######\n#1 #  #\n#   @2#\n# #   #\n#2  # #\n#  1  #\n#######\n"
	for name, text := range map[string]string{"judge": "7 7\n" + grid + "\n", "crlf": replace("7 7\n"+grid+"\n", "\n", "\r\n"), "bare": grid + "\n", "jsonl": jsonLine(grid)} {
		b.Run(name, func(b *testing.B) {
			reader := corpus.NewReader(&endless{text: string(bytes.Repeat([]byte(text), 100))}, corpus.ReadOptions{})
			for b.Loop() {
				if c, err := reader.Next(); err != nil || c.Invalid != "" {
					b.Fatal(c.Invalid, err)
				}
			}
		})
	}
}
