package engine_test

import (
	"encoding/hex"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/boardtest"
)

func beyond(depth int) engine.Result { return engine.Result{Outcome: engine.BeyondLimit, Depth: depth} }

var (
	unsolvable = engine.Result{Outcome: engine.Unsolvable}
	solvedIn2  = engine.Result{Outcome: engine.Solved, Depth: 2, Moves: [8]string{"DL", "DR", "LU", "RU", "RU", "DR", "LU", "DL"}}
)

func TestWithin(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		result engine.Result
		limit  int
		want   engine.Outcome
	}{
		{solvedIn2, 2, engine.Solved}, {solvedIn2, 0, engine.Solved}, {solvedIn2, 1, engine.BeyondLimit},
		{beyond(5), 5, engine.BeyondLimit}, {beyond(5), 6, engine.Unknown}, {beyond(5), 0, engine.Unknown},
		{unsolvable, 0, engine.Unsolvable}, {engine.Result{}, 3, engine.Unknown},
	} {
		if got := c.result.Within(c.limit); got != c.want {
			t.Errorf("%+v within %d: got %v, want %v", c.result, c.limit, got, c.want)
		}
	}
}

func TestKnowledgeOnlyGrows(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		next, old engine.Result
		want      bool
	}{
		{beyond(1), engine.Result{}, true}, {beyond(2), beyond(1), true}, {solvedIn2, beyond(1), true}, {unsolvable, beyond(9), true},
		{beyond(1), beyond(1), false}, {beyond(1), beyond(2), false}, {engine.Result{}, beyond(1), false}, {solvedIn2, beyond(2), false},
		{beyond(9), solvedIn2, false}, {unsolvable, solvedIn2, false}, {solvedIn2, unsolvable, false},
	} {
		if got := c.next.Improves(c.old); got != c.want {
			t.Errorf("%+v improves on %+v: got %v", c.next, c.old, got)
		}
	}
}

func TestReplayChecksEveryOrientation(t *testing.T) {
	t.Parallel()
	boards, _ := readCorpus(t, "published20")
	good := search(t, newSolver(t, engine.Options{}), boards[0], 18)
	for o := range good.Moves {
		for _, moves := range []string{"DDDD", "LUR", "LURX"} {
			bad := good
			bad.Moves[o] = moves
			if bad.Replay(boards[0]) == nil {
				t.Errorf("%s passed in orientation %d", moves, o)
			}
		}
	}
}

// Stored data depends on these. They must never change.
func TestGoldenEncodings(t *testing.T) {
	t.Parallel()
	for want, result := range map[string]engine.Result{"030284ed8e4d": solvedIn2, "01ac02": beyond(300), "0200": unsolvable} {
		var back engine.Result
		data, err := result.AppendBinary(nil)
		if err != nil || hex.EncodeToString(data) != want || back.UnmarshalBinary(data) != nil || back != result {
			t.Errorf("%+v: got %x, %v, and back %+v", result, data, err, back)
		}
	}
	if data, _ := walled("1 |@#|23").AppendBinary(nil); hex.EncodeToString(data) != "0504741d" {
		t.Errorf("got %x", data)
	}
}

func FuzzDecode(f *testing.F) {
	for _, b := range append(boardtest.Boards(boardtest.Wild(18, 34), 20, 1), engine.Board{}, boardtest.Must("#")) {
		var back engine.Board
		data, _ := b.AppendBinary(nil)
		if err := back.UnmarshalBinary(data); err != nil || back != b {
			f.Fatalf("got %v and\n%v\nwant\n%v", err, back, b)
		}
		f.Add(data)
		f.Add(data[:len(data)-1])
	}
	f.Add([]byte{3, 2, 0x84, 0xed, 0x8e, 0x4d})
	f.Add([]byte{1, 0})
	f.Add([]byte{2, 7})
	f.Fuzz(func(t *testing.T, data []byte) {
		var b engine.Board
		if b.UnmarshalBinary(data) == nil && b != (engine.Board{}) {
			if _, err := engine.NewBoard(b.Rows()...); err != nil {
				t.Errorf("decoded an invalid board: %v", err)
			}
		}
		var r engine.Result
		if r.UnmarshalBinary(data) == nil {
			if _, err := r.AppendBinary(nil); err != nil {
				t.Errorf("decoded a malformed result: %v", err)
			}
		}
	})
}
