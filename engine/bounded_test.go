package engine_test

import (
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/boardtest"
)

// A layeredBoard has the sizes of the layers that a search with no limit expands,
// by the plain rules and less the positions with a lone gem.
type layeredBoard struct {
	board  engine.Board
	layers []int
	paths  [][]string // for each of those, the first path to each position, in alphabetical order
	states int        // in all of those
}

// plainLayers reports false if the search meets more than so many positions.
func plainLayers(b engine.Board, most int) (layeredBoard, bool) {
	found := layeredBoard{board: b}
	paths := map[engine.Board]string{b: ""}
	for layer := []engine.Board{b}; len(layer) > 0; {
		found.layers = append(found.layers, len(layer))
		found.states += len(layer)
		var firsts []string
		for _, from := range layer {
			firsts = append(firsts, paths[from])
		}
		found.paths = append(found.paths, firsts)
		if found.states > most {
			return found, false
		}
		var next []engine.Board
		for _, from := range layer {
			for _, move := range []string{"D", "L", "R", "U"} {
				to := boardtest.Play(from, move)
				if to.Gems() == 0 {
					return found, true
				}
				if _, seen := paths[to]; !seen && (to.Gems() == from.Gems() || !boardtest.HasLoneGem(to)) {
					paths[to] = paths[from] + move
					next = append(next, to)
				}
			}
		}
		layer = next
	}
	return found, true
}

// layeredBoards has some with layers so wide that a search without bounds would cut them short.
var layeredBoards = sync.OnceValue(func() (boards []layeredBoard) {
	for _, b := range slices.Concat(boardtest.Boards(boardtest.Level, 60, 8), boardtest.Boards(boardtest.Judge, 60, 8)) {
		b = b.Canonical().Board // it has no room without a gem
		if b.Gems() == 0 || boardtest.HasLoneGem(b) {
			continue
		}
		if layered, ok := plainLayers(b, 20_000); ok {
			boards = append(boards, layered)
		}
	}
	return boards
})

func TestBoundsCountPositionsAsThePlainRulesDo(t *testing.T) {
	t.Parallel()
	const wideLayer = 512
	boards := layeredBoards()
	wide := 0
	for _, layered := range boards {
		if slices.Max(layered.layers) > 3*wideLayer {
			wide++
		}
	}
	if wide != 4 {
		t.Errorf("%d boards have a layer that is expanded in parts, want 4", wide)
	}
	onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
		diveFrom(s, 2) // a bounded search must not dive even so
		for _, layered := range boards {
			whole := search(t, s, layered.board, 0)
			unturned := whole
			clear(unturned.Moves[1:])
			for _, b := range []engine.Board{layered.board, thickWalled(layered.board)} {
				got, err := s.SearchBriefly(t.Context(), b, 0, layered.states+1)
				checkBounded(t, b, got, err, unturned, true)
				got, err = s.SearchBriefly(t.Context(), b, 0, layered.states)
				checkBounded(t, b, got, err, unturned, false)
				got, err = s.SearchBriefly(t.Context(), b, 0, 0)
				checkBounded(t, b, got, err, unturned, false)
				got, err = s.SearchNarrow(t.Context(), b, 0)
				checkBounded(t, b, got, err, whole, slices.Max(layered.layers) < wideLayer)
			}
		}
	})
}

func checkBounded(t *testing.T, b engine.Board, got engine.Result, err error, want engine.Result, within bool) {
	t.Helper()
	var wantErr error
	if !within {
		want = engine.Result{}
		wantErr = engine.ErrPositions
	}
	if got != want || !errors.Is(err, wantErr) {
		t.Fatalf("got %+v and %v, want %+v and %v for\n%v", got, err, want, wantErr, b)
	}
}

func TestABriefSearchKeepsToTheMoveLimit(t *testing.T) {
	t.Parallel()
	onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
		seen := map[engine.Outcome]int{}
		for i, b := range mixedBoards(9) {
			limit := 1 + i%9
			got, err := s.SearchBriefly(t.Context(), b, limit, 2000)
			seen[got.Outcome]++
			if !errors.Is(err, engine.ErrPositions) {
				checkUnturned(t, s, b, limit, got)
			}
		}
		if min(seen[engine.Solved], seen[engine.Unsolvable], seen[engine.BeyondLimit]) < 30 {
			t.Errorf("the boards cover too little: %v", seen)
		}
	})
}
