package generate

import (
	"context"
	"slices"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/levels/analyze"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/wire"
)

// Candidates are examined in numbered blocks. The first few hold one each, for a
// request that they meet. A cluster stores blocks, so their sizes may not change.
const singleBlocks = 256

func (r *Request) blockSize() int64 {
	if r.Effort > 0 || r.arranges() {
		return 1
	}
	return int64(1 + 4096/(r.Height.Max*r.Width.Max))
}

// firstOf returns the index of a block's first candidate.
func (r *Request) firstOf(block int64) int64 {
	return min(block, singleBlocks) + max(block-singleBlocks, 0)*r.blockSize()
}

// blocksFor returns how many blocks hold the first so many candidates.
func (r *Request) blocksFor(candidates int64) int64 {
	rest := max(candidates-singleBlocks, 0)
	return min(candidates, singleBlocks) + (rest+r.blockSize()-1)/r.blockSize()
}

// Examine makes and tests a block of candidates. It works out the figures of
// those that suit, unless their length is among those that [Selection.Full] has given.
// It fails only if ctx ends.
func (r *Request) Examine(ctx context.Context, searches *solve.Pool, block int64, full []int) ([]wire.Candidate, error) {
	first := r.firstOf(block)
	candidates := make([]wire.Candidate, r.firstOf(block+1)-first)
	for i := 0; i < len(candidates) && ctx.Err() == nil; i++ {
		c := r.examine(ctx, searches, first+int64(i))
		r.Exclude.screen(ctx, &c)
		candidates[i] = c.report(r.MaxMoves)
		wanted := c.suits && c.err == nil && !c.excluded && !slices.Contains(full, c.result.Depth)
		if wanted && r.Figures != (analyze.Figures{}) {
			r.addFigures(ctx, searches, candidates[i].Answer.Detail)
		}
	}
	return candidates, ctx.Err()
}

func (r *Request) addFigures(ctx context.Context, searches *solve.Pool, detail *wire.Detail) {
	limits := solve.Limits{MaxMoves: r.MaxMoves, Timeout: r.Timeout}
	analyzer := analyze.Analyzer{Pool: searches, Figures: r.Figures, Limits: limits, MaxPositions: analyze.DefaultMaxPositions}
	analysed, _ := analyzer.Case(ctx, corpus.Case{Board: detail.Board}) // its only error is ctx's
	detail.Analysis = analysed.Analysis
	detail.Error = analysed.Error
}
