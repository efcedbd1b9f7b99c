package memofile_test

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/fangems/fangems/internal/memo/memofile"
)

func readAll(t *testing.T, text string) (lines []memofile.Line) {
	t.Helper()
	for r := memofile.NewReader(strings.NewReader(text)); ; {
		line, err := r.Next()
		if errors.Is(err, io.EOF) {
			return lines
		} else if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, line)
	}
}

// The file is never written anew: every later release must read it.
func TestVersion1(t *testing.T) {
	data, err := os.ReadFile("testdata/v1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	want := string(data)
	untidy := "\ufeff" + strings.TrimSpace(strings.NewReplacer("\n", "\r\n\r\n", `"engine"`, `"note":[1], "engine"`).Replace(want))
	for _, text := range []string{want, untidy} {
		var got strings.Builder
		for _, line := range readAll(t, text) {
			if err := errors.Join(line.Fault, line.Entry.Result.Replay(line.Entry.Board), memofile.Write(&got, line.Entry)); err != nil {
				t.Fatalf("line %d: %v", line.Number, err)
			}
		}
		if got.String() != want {
			t.Errorf("got\n%s\nwant\n%s", &got, want)
		}
	}
}

func TestAFaultCostsOnlyItsLine(t *testing.T) {
	const good = `{"version":1,"key":"000102030405060708090a0b0c0d0e0f","status":"unsolvable","board":["###","#1#","###"],"engine":1,"saved":"2020-01-02T03:04:05Z"}`
	for _, test := range []struct{ old, replacement, want string }{
		{good, "3 4", "no entry in JSON"},
		{good, good[:40], "no entry in JSON"},
		{good, `{"case":1}`, `no "version"`},
		{good, `[]`, `no "version"`},
		{good, strings.Repeat("x", 3<<20), "longer than 1 MiB"},
		{`"version":1`, `"version":2,"moves":7`, "upgrade fangems"},
		{`"engine":1`, `"engine":"1"`, `"engine" cannot be a JSON string`},
		{`"engine":1`, `"engine":0`, `"engine" is 0`},
		{`0e0f`, `0e`, `"key"`},
		{`#1#`, `#1 `, "gap in the border"},
		{`2020-01`, `2020-13`, "month out of range"},
		{`"unsolvable"`, `"gave-up"`, `"status" is "gave-up"`},
		{`"unsolvable"`, `"unsolvable","moves":[]`, "do not go with"},
		{`"unsolvable"`, `"unsolvable","max_moves":3`, "does not go with"},
		{`"unsolvable"`, `"beyond-limit"`, `"max_moves" is 0`},
		{`"unsolvable"`, `"solved","length":1,"moves":["L"]`, "8 orientations"},
	} {
		lines := readAll(t, good+"\n\n"+strings.Replace(good, test.old, test.replacement, 1)+"\n"+good)
		if len(lines) != 3 || lines[0].Fault != nil || lines[2].Fault != nil || lines[1].Number != 3 {
			t.Fatalf("%s: got %+v", test.want, lines)
		}
		if fault := lines[1].Fault; fault == nil || !strings.Contains(fault.Error(), test.want) {
			t.Errorf("got %v, want %q", fault, test.want)
		}
	}
}
