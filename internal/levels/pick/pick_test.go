package pick

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/solve"
)

const line = `{"board":["#####","#1 1#","#####"]}` + "\n"

func run(t *testing.T, input io.Reader, r Request, to io.Writer) (Summary, error) {
	searches, err := solve.NewPool(solve.PoolConfig{Jobs: 2})
	if err != nil {
		t.Fatal(err)
	}
	cases := corpus.NewReader(input, corpus.ReadOptions{Name: "in", KeepRecords: true})
	return Run(t.Context(), searches, cases, r, Output{To: to, Read: func() {}, Report: func(m corpus.Message) { t.Error(m) }})
}

func TestValuesAreInExactOrder(t *testing.T) {
	t.Parallel()
	rising := strings.Fields("-2 0 1e-500 2e-400 .5 9 10 18446744073709551616 18446744073709551617 1e999 - 1-2 B a nan")
	for i, a := range rising {
		for j, b := range rising {
			if got := newValue(a).compare(newValue(b)); got != cmp.Compare(i, j) {
				t.Errorf("%s against %s is %d", a, b, got)
			}
		}
	}
	if newValue("7.0").compare(newValue("7")) != 0 {
		t.Error("7.0 is not 7")
	}
}

func TestConditions(t *testing.T) {
	t.Parallel()
	a := corpus.Answer{Status: corpus.Solved, Moves: "DLU"}
	a.Record = &corpus.Record{Fields: []corpus.Column{{Name: "Tag", Value: "a=b c"}, {Name: "length", Value: "9"}}}
	for text, want := range map[string]bool{
		"length=3": true, "length==3": true, " Length >= 3 ": true, "length>3": false, "length<3": false, "length<=3": true,
		"length!=3": false, "length<10": true, "length=3.0": true, "input.length=9": true, "moves>DD": true, "status='solved'": true,
		"tag=a=b c": true, `tag="a=b c"`: true, "tag=": false, "other=": true, "other!=1": true, "other<1": false, "other>=1": false,
	} {
		c, err := ParseCondition(text)
		if got, doubt := c.test(&a); err != nil || doubt != "" || got != want {
			t.Errorf("%s: %v, %q, %v", text, got, doubt, err)
		}
	}
	for _, text := range []string{"", "dead", "=3", "dead>", "tag=>3", "tag<>3", "tag!3", "length=4..8", "length>3,dead>0", "status=done", "status<solved"} {
		if _, err := ParseCondition(text); err == nil {
			t.Errorf("%q is taken", text)
		}
	}
}

func TestRecordsAreWrittenBeforeTheInputEnds(t *testing.T) {
	t.Parallel()
	input, feed := io.Pipe()
	output, to := io.Pipe()
	go func() {
		defer feed.Close()
		_, _ = io.WriteString(feed, strings.Repeat(line, 3))
		_, _ = io.ReadFull(output, make([]byte, 3*len(line)))
		output.Close()
	}()
	if summary, err := run(t, input, Request{Format: corpus.JSONL}, to); err != nil || summary.Kept != 3 {
		t.Errorf("%+v, %v", summary, err)
	}
}

func TestALateColumnIsNeverLost(t *testing.T) {
	t.Parallel()
	input := strings.Repeat(line, headerRows+1) + strings.Replace(line, "{", `{"late":1,`, 1)
	_, err := run(t, strings.NewReader(input), Request{Format: corpus.CSV}, io.Discard)
	if err == nil || !strings.Contains(err.Error(), `case 10002: the column "late"`) {
		t.Error("in the input's order:", err)
	}
	var sorted bytes.Buffer
	_, err = run(t, strings.NewReader(input), Request{Format: corpus.CSV, Order: Order{Sort: []Field{{name: "case"}}}}, &sorted)
	if text := sorted.String(); err != nil || !strings.HasPrefix(text, "board,late\n") || strings.Count(text, ",\n") != headerRows+1 {
		t.Errorf("sorted: %.100q, %v", text, err)
	}
}

func TestAFailedWriteIsAnError(t *testing.T) {
	t.Parallel()
	output, to := io.Pipe()
	output.Close()
	for _, r := range []Request{{Format: corpus.Judge}, {Format: corpus.JSONL}, {Format: corpus.CSV}, {Order: Order{Shuffle: true}}} {
		if _, err := run(t, strings.NewReader(line), r, to); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%+v: %v", r, err)
		}
	}
}
