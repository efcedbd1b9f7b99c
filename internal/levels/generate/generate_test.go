package generate_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/levels/generate"
	"github.com/fangems/fangems/internal/solve"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func span(low, high int) *generate.Range { return &generate.Range{Min: low, Max: high} }

func small() generate.Shape { return generate.Shape{Height: *span(6, 7), Width: *span(6, 8)} }

func run(ctx context.Context, config solve.PoolConfig, request generate.Request) (set []corpus.Answer, err error) {
	searches, err := solve.NewPool(config)
	if err != nil {
		return nil, err
	}
	err = generate.Run(ctx, searches, request, generate.Output{
		Write:   func(a corpus.Answer) error { set = append(set, a); return nil },
		Waiting: func(_, _ int64) error { return nil },
	})
	return set, err
}

func mustRun(t *testing.T, config solve.PoolConfig, request generate.Request) []corpus.Answer {
	t.Helper()
	set, err := run(t.Context(), config, request)
	if err != nil || int64(len(set)) != request.Total() {
		t.Fatalf("made %d of %d: %v", len(set), request.Total(), err)
	}
	return set
}

func TestBoardsHaveTheirShape(t *testing.T) {
	t.Parallel()
	shape := generate.Shape{Height: *span(6, 9), Width: *span(10, 10), Walls: span(3, 5), Gems: span(9, 9), Colours: span(2, 2), Flyers: span(1, 1)}
	heights := map[int]bool{}
	for _, a := range mustRun(t, solve.PoolConfig{}, generate.Request{Shape: shape, Count: 500}) {
		b, count := a.Board, func(piece string) int { return strings.Count(a.Board.String(), piece) }
		walls := count("#") - 2*(b.Height()+b.Width()-2)
		if _, touching := b.Touching(); touching || b.Width() != 10 || walls < 3 || walls > 5 ||
			count("1") < 2 || count("2") < 2 || count("1")+count("2") != 9 || count("3") != 0 || count("@") != 1 {
			t.Fatalf("\n%v", b)
		}
		heights[b.Height()] = true
	}
	if len(heights) != 4 || !heights[6] || !heights[9] {
		t.Errorf("the heights are %v", heights)
	}
}

func TestSetIsTheSameOnAnyKernelAndJobs(t *testing.T) {
	t.Parallel()
	request := generate.Request{Shape: small(), Seed: 3, Moves: span(2, 9), PerLength: 15}
	want := mustRun(t, solve.PoolConfig{Jobs: 1}, request)
	for i, kernel := range engine.Kernels() {
		if !slices.Equal(mustRun(t, solve.PoolConfig{Jobs: 2 + 7*i, Kernel: kernel}, request), want) {
			t.Errorf("%s made another set", kernel)
		}
	}
	lengths := map[int]int{}
	for _, a := range want {
		if end, err := a.Board.Play(a.Moves); err != nil || end.Gems() > 0 {
			t.Errorf("%s does not clear\n%v", a.Moves, a.Board)
		}
		lengths[len(a.Moves)]++
	}
	for length := 2; length <= 9; length++ {
		if lengths[length] != 15 {
			t.Errorf("the lengths are %v", lengths)
		}
	}
}

func TestStrictSetHasNoLongSolution(t *testing.T) {
	t.Parallel()
	request := generate.Request{Shape: small(), Count: 300, Answers: true}
	long := func(a corpus.Answer) bool { return len(a.Moves) > 5 }
	if !slices.ContainsFunc(mustRun(t, solve.PoolConfig{}, request), long) {
		t.Fatal("no board needs more than 5 moves even without the rule")
	}
	if request.StrictMoves = 5; slices.ContainsFunc(mustRun(t, solve.PoolConfig{}, request), long) {
		t.Error("a board needs more than 5 moves")
	}
}

func TestNoPuzzleComesTwice(t *testing.T) {
	t.Parallel()
	// Two gems on a 2 × 2 floor lie on a diagonal, and both diagonals are one puzzle.
	shape := generate.Shape{Height: *span(4, 4), Width: *span(4, 4), Walls: span(0, 0), Gems: span(2, 2), Flyers: span(0, 0)}
	set, err := run(t.Context(), solve.PoolConfig{}, generate.Request{Shape: shape, Count: 2, Attempts: 500})
	if len(set) != 1 || err == nil || !strings.Contains(err.Error(), "repeat") {
		t.Fatalf("made %d: %v", len(set), err)
	}
	exclude := exclusionOf(t, set[0].Board.Orient(5))
	if set, _ := run(t.Context(), solve.PoolConfig{}, generate.Request{Shape: shape, Count: 1, Attempts: 500, Exclude: exclude}); len(set) > 0 {
		t.Error("an excluded puzzle was made")
	}
}

func TestRunStopsWithItsContext(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	searches, _ := solve.NewPool(solve.PoolConfig{})
	err := generate.Run(ctx, searches, generate.Request{Shape: small(), Count: 1 << 30}, generate.Output{
		Write:   func(corpus.Answer) error { cancel(); return nil },
		Waiting: func(_, _ int64) error { return nil },
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
