package engine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/boardtest"
)

// thickWalled is the same puzzle, too wide for the small search.
func thickWalled(b engine.Board) engine.Board {
	rows := b.Rows()
	for r := range rows {
		rows[r] += strings.Repeat("#", 8)
	}
	return boardtest.Must(rows...)
}

// The boards lie on both sides of the largest small size, and some outgrow the small search.
func TestSmallSearchAgreesWithTheGeneralOne(t *testing.T) {
	t.Parallel()
	boards := slices.Concat(boardtest.Boards(boardtest.Level, 600, 2), boardtest.Boards(boardtest.Wild(11, 11), 600, 3))
	for _, b := range boardtest.Boards(boardtest.Judge, 1500, 4) {
		if min(b.Height(), b.Width()) >= 9 && max(b.Height(), b.Width()) <= 11 {
			boards = append(boards, b)
		}
	}
	onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
		outgrown := 0
		for i, b := range boards {
			limit := []int{18, 18, 1, 2, 6, 11, 22}[i%7]
			want := search(t, s, thickWalled(b), limit)
			if got := search(t, s, b, limit); got != want {
				t.Fatalf("limit %d: got %+v, want %+v for\n%v", limit, got, want, b)
			}
			if max(b.Height(), b.Width()) <= 10 && s.States() > 2048 {
				outgrown++
			}
			checkUnturned(t, s, b, limit, want)
		}
		if outgrown < 3 {
			t.Errorf("only %d boards outgrew the small search", outgrown)
		}
	})
}

func checkUnturned(t *testing.T, s *engine.Solver, b engine.Board, limit int, want engine.Result) {
	t.Helper()
	clear(want.Moves[1:])
	if got, err := s.SearchUnturned(t.Context(), b, limit); got != want || err != nil {
		t.Fatalf("limit %d, unturned: got %+v and %v, want %+v for\n%v", limit, got, err, want, b)
	}
}
