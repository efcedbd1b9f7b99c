package stress

import (
	"context"
	"math/rand/v2"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/levels/analyze"
	"github.com/fangems/fangems/internal/levels/generate"
	"github.com/fangems/fangems/internal/solve"
)

// judgeMoves is the most moves that the judge lets a solvable board need.
const judgeMoves = 18

// A family is the tests that aim at one kind of mistake.
type family struct {
	name   string
	boards int
	shape  generate.Shape
	moves  *generate.Range // nil lets in boards with no solution too

	unsolvable bool
	tied       bool     // of the boards, keep only those with several shortest solutions
	ignored    []string // the lines that may follow a board; nil means a blank one
}

func between(least, most int) *generate.Range { return &generate.Range{Min: least, Max: most} }

var (
	small   = generate.Shape{Height: *between(3, 7), Width: *between(5, 8)}
	medium  = generate.Shape{Height: *between(6, 8), Width: *between(6, 8)}
	rows    = *between(corpus.JudgeRows, corpus.JudgeRows)
	columns = *between(corpus.JudgeColumns, corpus.JudgeColumns)
)

// families take turns, with the cheapest first. A large board has a short
// solution or few pieces, so that a plain search with no pruning passes in time.
var families = []family{
	{name: "small boards", boards: corpus.JudgeBoards, shape: small},
	{name: "text on the ignored line", boards: 20, shape: small, ignored: []string{"", " ", "end", "next board", "0", "3 5", "-----", "#####"}},
	{name: "ties between answers", boards: corpus.JudgeBoards, shape: medium, moves: between(2, 10), tied: true},
	{name: "unsolvable boards", boards: 20, shape: medium, unsolvable: true},
	{name: "18 moves", boards: 4, shape: medium, moves: between(judgeMoves, judgeMoves)},
	{name: "cascades", boards: 10, shape: generate.Shape{Height: *between(6, 9), Width: *between(7, 10), Cascade: between(3, 4)}, moves: between(1, 8)},
	{name: "long cascades", boards: 3, shape: generate.Shape{Height: *between(8, 12), Width: *between(10, 20), Cascade: between(5, 6)}, moves: between(1, 8)},
	{name: "the largest size", boards: 10, shape: generate.Shape{Height: rows, Width: columns, Gems: between(4, 40)}, moves: between(1, 10)},
	{name: "long searches", boards: 2, shape: generate.Shape{Height: rows, Width: columns, Gems: between(6, 14), Flyers: between(0, 4)}, moves: between(14, judgeMoves)},
}

// draw makes the test that has some place in the hunt of a seed.
func (f *family) draw(ctx context.Context, searches *solve.Pool, seed uint64, place int) (test Test, err error) {
	random := rand.New(rand.NewPCG(seed, uint64(place)))
	request := generate.Request{
		Shape: f.shape, Seed: random.Uint64(), Count: f.boards, Moves: f.moves,
		Unsolvable: f.unsolvable, StrictMoves: judgeMoves, MaxMoves: judgeMoves,
	}
	counter := analyze.Analyzer{Pool: searches, Figures: analyze.Figures{Solutions: true}}
	add := func(a corpus.Answer) error {
		if f.tied {
			counted, err := counter.Case(ctx, a.Case)
			if err != nil || counted.Error != "" || counted.Analysis.Solutions.BitLen() < 2 {
				return err
			}
		}
		c := testCase{board: a.Board, answer: a.JudgeLine()}
		if f.ignored != nil {
			c.ignored = f.ignored[random.IntN(len(f.ignored))]
		}
		test = append(test, c)
		return nil
	}
	err = generate.Run(ctx, searches, request, generate.Output{Write: add, Waiting: func(_, _ int64) error { return nil }})
	return test, err
}
