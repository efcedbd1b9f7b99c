package analyze_test

import (
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/levels/analyze"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/test/kit/boardtest"
)

func newAnalyzer(t testing.TB, config solve.PoolConfig) *analyze.Analyzer {
	t.Helper()
	pool, err := solve.NewPool(config)
	if err != nil {
		t.Fatal(err)
	}
	return &analyze.Analyzer{Pool: pool, Figures: analyze.Figures{Solutions: true, Next: true, Positions: true, Steps: true}}
}

func analyse(t testing.TB, z *analyze.Analyzer, b engine.Board) corpus.Answer {
	t.Helper()
	a, err := z.Case(t.Context(), corpus.Case{Board: b})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// eachSmallBoard calls check with seeded boards that the plain rules can explore.
func eachSmallBoard(count, most int, check func(engine.Board, *boardtest.Plain)) {
	for _, b := range slices.Concat(boardtest.Boards(boardtest.Level, count, 1), boardtest.Boards(boardtest.Wild(6, 8), count, 2)) {
		if plain, ok := boardtest.Explore(b, most); ok {
			check(b, plain)
		}
	}
}

func wantLabels(t *testing.T, a corpus.Answer, plain *boardtest.Plain) {
	t.Helper()
	moves, path := plain.Answer()
	got := a.Analysis
	if a.Moves != moves || got.Solutions.Cmp(plain.Solutions()) != 0 || *got.Next != plain.Next(0) || len(got.Steps) != len(path) {
		t.Fatalf("got %q and %+v, want %q, %v and %v, on\n%v", a.Moves, got, moves, plain.Solutions(), plain.Next(0), a.Board)
	}
	for step, at := range path {
		if *got.Steps[step] != plain.Next(at) {
			t.Fatalf("step %d has %v, want %v, on\n%v", step, got.Steps[step], plain.Next(at), a.Board)
		}
	}
}

func TestFiguresAgreeWithThePlainRules(t *testing.T) {
	t.Parallel()
	explorer := newAnalyzer(t, solve.PoolConfig{})
	searcher := newAnalyzer(t, solve.PoolConfig{})
	searcher.MaxPositions = 1
	several := 0
	eachSmallBoard(250, 2000, func(b engine.Board, plain *boardtest.Plain) {
		a := analyse(t, explorer, b)
		wantLabels(t, a, plain)
		if a.Analysis.Positions != len(plain.Boards) || a.Analysis.Dead != plain.Dead() || a.Error != "" {
			t.Fatalf("got %+v and %q, want %d positions and %d dead, on\n%v", a.Analysis, a.Error, len(plain.Boards), plain.Dead(), b)
		}
		if a.Analysis.Solutions.Int64() > 1 {
			several++
		}

		a = analyse(t, searcher, b)
		wantLabels(t, a, plain)
		if len(plain.Boards) > 1 && (a.Analysis.Positions != 0 || a.Error != "too many positions: the board has more than 1") {
			t.Fatalf("got %+v and %q past the limit on\n%v", a.Analysis, a.Error, b)
		}
	})
	if several < 50 {
		t.Errorf("only %d boards have several solutions", several)
	}
}

func plainAnswer(plain *boardtest.Plain, limit int) string {
	if plain.Distance[0] < 0 || limit > 0 && plain.Distance[0] > limit {
		return "-1"
	}
	moves, _ := plain.Answer()
	return moves
}

func TestSpareAgreesWithThePlainRules(t *testing.T) {
	t.Parallel()
	z := newAnalyzer(t, solve.PoolConfig{})
	z.Figures = analyze.Figures{Spare: true}
	found := map[bool]int{}
	eachSmallBoard(60, 300, func(b engine.Board, plain *boardtest.Plain) {
		for _, z.MaxMoves = range []int{0, 3} {
			spare := analyse(t, z, b).Analysis.Spare
			var want []engine.Point
			for r := 1; r < b.Height()-1; r++ {
				for c := 1; c < b.Width()-1; c++ {
					rows := b.Rows()
					if rows[r][c] != '#' && rows[r][c] != '@' {
						continue
					}
					rows[r] = rows[r][:c] + " " + rows[r][c+1:]
					without, ok := boardtest.Explore(boardtest.Must(rows...), 3000)
					if !ok {
						return
					}
					same := plainAnswer(without, z.MaxMoves) == plainAnswer(plain, z.MaxMoves)
					found[same]++
					if same {
						want = append(want, engine.Point{Row: r, Column: c})
					}
				}
			}
			if spare == nil || !slices.Equal(spare, want) {
				t.Fatalf("got %v, want %v, within %d moves on\n%v", spare, want, z.MaxMoves, b)
			}
		}
	})
	if found[true] < 100 || found[false] < 100 {
		t.Errorf("spare and needed pieces: %v", found)
	}
}

func TestMoveLimitNeverMakesAFigureWrong(t *testing.T) {
	t.Parallel()
	z := newAnalyzer(t, solve.PoolConfig{})
	z.MaxMoves = 3
	leftOut := 0
	eachSmallBoard(100, 2000, func(b engine.Board, plain *boardtest.Plain) {
		for _, z.MaxPositions = range []int{0, 1} {
			a := analyse(t, z, b)
			got := a.Analysis
			if a.JudgeLine() != plainAnswer(plain, 3) ||
				got.Solutions != nil && got.Solutions.Cmp(plain.Solutions()) != 0 || got.Next != nil && *got.Next != plain.Next(0) {
				t.Fatalf("got %s and %+v on\n%v", a.JudgeLine(), got, b)
			}
			if got.Solutions != nil && got.Next != nil {
				continue
			}
			leftOut++
			if z.MaxPositions == 0 || a.Error == "" {
				t.Fatalf("a figure is left out with the error %q on\n%v", a.Error, b)
			}
		}
	})
	if leftOut == 0 {
		t.Error("no figure was out of reach")
	}
}

// manyPositions is cleared at once by L, but its flyers have a great many positions.
func manyPositions() engine.Board {
	rows := []string{"####################", "#1 1  @  @  @   @  #"}
	for _, row := range boardtest.Boards(boardtest.Dense, 1, 1)[0].Rows()[1:] {
		rows = append(rows, strings.NewReplacer("1", "@", "2", "@", "3", "@").Replace(row))
	}
	return boardtest.Must(rows...)
}

func TestOtherFiguresOutliveALimit(t *testing.T) {
	t.Parallel()
	board := manyPositions()
	for reason, limits := range map[string]struct {
		memory  int64
		timeout time.Duration
	}{solve.OutOfMemory: {memory: 2 << 20}, solve.OutOfTime: {timeout: time.Second}} {
		z := newAnalyzer(t, solve.PoolConfig{Memory: limits.memory})
		z.Figures = analyze.Figures{Solutions: true, Positions: true}
		z.Timeout = limits.timeout
		a := analyse(t, z, board)
		if a.Moves != "L" || a.Analysis.Solutions == nil || a.Analysis.Positions != 0 || !strings.HasPrefix(a.Error, reason) {
			t.Errorf("%s: got %+v and %+v", reason, a, a.Analysis)
		}
	}
}

func TestEachLimitThatCutsAFigureIsNamed(t *testing.T) {
	t.Parallel()
	// D spoils the small room for good. To prove that takes every position of the flyers in the large one.
	rows := slices.Insert(manyPositions().Rows(), 1, "# 2  ###############", "#3 32###############", "####################")
	z := newAnalyzer(t, solve.PoolConfig{})
	z.Figures = analyze.Figures{Next: true, Positions: true}
	z.MaxPositions = 10
	z.Timeout = 300 * time.Millisecond
	a := analyse(t, z, boardtest.Must(rows...))
	const want = "too many positions: the board has more than 10; out of time: the analysis does not fit in 300ms"
	if a.Moves != "L" || a.Analysis.Next != nil || a.Error != want {
		t.Errorf("got %q, %+v and %q", a.Moves, a.Analysis, a.Error)
	}
}

// plainLuck tries every sequence of so many moves.
func plainLuck(b engine.Board, moves int, known map[luckOf]*big.Rat) *big.Rat {
	switch {
	case b.Gems() == 0:
		return big.NewRat(1, 1)
	case moves == 0:
		return new(big.Rat)
	case known[luckOf{b, moves}] != nil:
		return known[luckOf{b, moves}]
	}
	sum := new(big.Rat)
	for _, move := range "DLRU" {
		after, _ := b.Play(string(move))
		sum.Add(sum, plainLuck(after, moves-1, known))
	}
	known[luckOf{b, moves}] = sum.Quo(sum, big.NewRat(4, 1))
	return sum
}

type luckOf struct {
	board engine.Board
	moves int
}

func TestLuckAgreesWithThePlainRules(t *testing.T) {
	t.Parallel()
	z := newAnalyzer(t, solve.PoolConfig{})
	z.Figures = analyze.Figures{Luck: true}
	long := 0
	eachSmallBoard(250, 300, func(b engine.Board, plain *boardtest.Plain) {
		length := plain.Distance[0]
		want := plainLuck(b, 2*max(length, 0), map[luckOf]*big.Rat{})
		for _, z.MaxPositions = range []int{0, 1} {
			a := analyse(t, z, b)
			if length > 8 && z.MaxPositions == 1 {
				long++
				if a.Analysis.Luck != nil || !strings.HasPrefix(a.Error, "too many positions") {
					t.Fatalf("got %v and %q past the limit on\n%v", a.Analysis.Luck, a.Error, b)
				}
			} else if a.Error != "" || a.Analysis.Luck.Cmp(want) != 0 {
				t.Fatalf("got %v and %q, want %v, on\n%v", a.Analysis.Luck, a.Error, want, b)
			}
		}
	})
	if long == 0 {
		t.Error("no answer is long")
	}
}

func TestCascade(t *testing.T) {
	t.Parallel()
	z := newAnalyzer(t, solve.PoolConfig{})
	z.Figures = analyze.Figures{Cascade: true}
	for want, rows := range [][]string{
		{"###", "#@#", "###"},
		{"#########", "#1 1@2 2#", "#########"}, // two pairs at once are one round
		{"########", "#12 21 #", "########"},
		{"#########", "#123 32 #", "#######1#", "#########"}, // in the second move of UL
		{"###########", "#1231 1321#", "###########"},
	} {
		a := analyse(t, z, boardtest.Must(rows...))
		if got := a.Analysis.Cascade; got == nil || *got != want {
			t.Errorf("got %+v for %q, want %d, on\n%v", a.Analysis, a.Moves, want, a.Board)
		}
	}
	if a := analyse(t, z, boardtest.Must("#####", "#1@1#", "#####")); a.Analysis.Cascade != nil {
		t.Error("a board with no answer has a cascade")
	}
}

func BenchmarkLevel(b *testing.B) {
	boards := boardtest.Boards(boardtest.Level, 500, 1)
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			for _, board := range boards {
				plain, _ := boardtest.Explore(board, 1<<30)
				plain.Solutions()
			}
		}
	})
	b.Run("analyze", func(b *testing.B) {
		z := newAnalyzer(b, solve.PoolConfig{Jobs: 1})
		z.Steps = false
		for b.Loop() {
			for _, board := range boards {
				analyse(b, z, board)
			}
		}
	})
}
