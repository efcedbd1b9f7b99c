package small_test

import (
	"strings"
	"testing"

	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/puzzle"
	"github.com/fangems/fangems/engine/internal/search/small"
	"github.com/fangems/fangems/test/kit/boardtest"
)

func TestSmallMovesAgreeWithThePlainRules(t *testing.T) {
	for _, b := range boardtest.Boards(boardtest.Wild(10, 10), 3000, 1) {
		if b.Gems() == 0 {
			continue
		}
		b = b.Canonical().Board // it has no room without a gem
		for _, name := range kernel.Names() {
			k, err := kernel.Find(name)
			if err != nil {
				t.Fatal(err)
			}
			after, vanished := small.Play(k, puzzle.Grid{Cells: strings.Join(b.Rows(), ""), Width: b.Width()})
			for i, move := range "DLRU" {
				want := boardtest.Play(b, string(move))
				if after[i] != strings.Join(want.Rows(), "") || vanished[i] != (want.Gems() < b.Gems()) {
					t.Fatalf("%s: %c from\n%v\ngave %v and %q, want\n%v", name, move, b, vanished[i], after[i], want)
				}
			}
		}
	}
}
