package generate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/levels/generate"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/test/kit/boardtest"
)

func newExclusion(t *testing.T, cases ...corpus.Case) (*generate.Exclusion, error) {
	t.Helper()
	searches, err := solve.NewPool(solve.PoolConfig{Jobs: 2})
	if err != nil {
		t.Fatal(err)
	}
	all := func(yield func(corpus.Case, error) bool) {
		for _, c := range cases {
			if !yield(c, nil) {
				return
			}
		}
	}
	return generate.NewExclusion(all, searches, 0)
}

func exclusionOf(t *testing.T, boards ...engine.Board) *generate.Exclusion {
	t.Helper()
	cases := make([]corpus.Case, len(boards))
	for i, b := range boards {
		cases[i].Board = b
	}
	exclusion, err := newExclusion(t, cases...)
	if err != nil {
		t.Fatal(err)
	}
	return exclusion
}

// plainPositions lists the start, and what the answers of so many orientations pass through.
func plainPositions(t *testing.T, b engine.Board, orientations engine.Orientation) []engine.Key {
	keys := []engine.Key{b.Canonical().Key}
	for o := range orientations {
		plain := explore(t, b.Orient(o))
		_, path := plain.Answer()
		for _, at := range path {
			keys = append(keys, plain.Boards[at].Canonical().Key)
		}
	}
	return keys
}

func TestExcludeKeepsOutExactlyTheBoardsThatShareAPosition(t *testing.T) {
	t.Parallel()
	// The second template has two rooms, one of which is the third's only room.
	shape := small()
	shape.Gems, shape.Flyers = span(3, 5), span(0, 1)
	sources := []engine.Board{
		boardtest.Must("######", "#    #", "#  # #", "##   #", "######"),
		boardtest.Must("#########", "#   #   #", "# # #####", "#   #####", "##  #####", "#########"),
		boardtest.Must("######", "#   ##", "# #  #", "#    #", "######"),
	}
	shape.Templates = sources[:2]
	excluded := boardsOf(mustRun(t, solve.PoolConfig{}, generate.Request{Shape: shape, Count: 60, Seed: 1}))

	shape.Templates = sources[2:]
	request := generate.Request{Shape: shape, Count: 150, Seed: 2, MaxMoves: 2}
	all := boardsOf(mustRun(t, solve.PoolConfig{}, request))
	unshared := func(orientations engine.Orientation) []engine.Board {
		var seen []engine.Key
		for _, b := range excluded {
			seen = append(seen, plainPositions(t, b, orientations)...)
		}
		return slices.DeleteFunc(slices.Clone(all), func(b engine.Board) bool {
			return slices.ContainsFunc(plainPositions(t, b, orientations), func(k engine.Key) bool { return slices.Contains(seen, k) })
		})
	}
	want := unshared(engine.Orientations)
	if asTheyLie, starts := len(unshared(1)), len(unshared(0)); len(want) < 20 || len(want) >= asTheyLie || asTheyLie >= starts {
		t.Fatalf("too easy: %d boards are left, %d by one orientation and %d by the starts", len(want), asTheyLie, starts)
	}
	request.Count = len(want)
	request.Exclude = exclusionOf(t, excluded...)
	if got := boardsOf(mustRun(t, solve.PoolConfig{}, request)); !slices.Equal(got, want) {
		t.Error("it keeps other boards than the plain rules")
	}
}

func TestExcludeSeesARoomThatIsLeftAlone(t *testing.T) {
	t.Parallel()
	// D clears the room on the left, and leaves the corridor's only puzzle.
	excluded := boardtest.Must("#######", "#2#1 1#", "# #####", "#2#####", "#######")
	shape := generate.Shape{Height: *span(3, 3), Width: *span(5, 5), Walls: span(0, 0), Gems: span(2, 2), Flyers: span(0, 0)}
	request := generate.Request{Shape: shape, Count: 1, Attempts: 50}
	mustRun(t, solve.PoolConfig{}, request)
	request.Exclude = exclusionOf(t, excluded)
	if set, _ := run(t.Context(), solve.PoolConfig{}, request); len(set) > 0 {
		t.Errorf("made\n%v", set[0].Board)
	}
}

func TestExcludeRefusesAnInvalidBoard(t *testing.T) {
	t.Parallel()
	_, err := newExclusion(t, corpus.Case{File: "a.in", Number: 3, Invalid: "damaged"})
	if err == nil || !strings.Contains(err.Error(), "case 3 of a.in") {
		t.Errorf("got %v", err)
	}
}
