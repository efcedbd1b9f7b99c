package generate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/levels/analyze"
)

// DefaultEffort is how many boards a climb tries, unless it is told.
const DefaultEffort = 20_000

// A climb cools from hot to cold over each cycle of so many boards, and is then
// heated again. The heat is the loss that has an even chance of being allowed,
// in thousandths of the longest solution so far.
const (
	hot   = 35
	cold  = 10
	cycle = 25_000
)

// A climber looks for a long solution by simulated annealing. It makes small
// changes to a board, keeps those that make its solution no shorter, and keeps
// some that do, fewer as it cools.
type climber struct {
	examiner
	random  *splitMix
	squares []int // those that it may change
	goal    int   // the longest solution that the request allows; 0 means any

	walls, gems, colours, flyers Range

	current measured
	best    candidate
}

// A measured board has the length of its solution or 0 if the request allows it none.
type measured struct {
	grid
	length int
	narrow bool // see measure
}

func (e examiner) climb(ctx context.Context, room grid, random *splitMix) candidate {
	free := Range{0, math.MaxInt}
	c := climber{
		examiner: e, random: random, squares: room.floor(), goal: e.goal(),
		walls: or(e.Walls, free), gems: or(e.Gems, free), colours: or(e.Colours, Range{1, maxColours}), flyers: or(e.Flyers, free),
	}
	if len(e.Templates) > 0 {
		c.walls = or(e.Walls, Range{})
	}
	// It starts with few pieces, whose searches are small on a board of any size.
	sparse := e.Shape
	sparse.Gems = cmp.Or(e.Gems, &Range{2, 4})
	sparse.Flyers = cmp.Or(e.Flyers, &Range{0, 1})
	if !sparse.fill(room, random) {
		return candidate{}
	}
	c.current.grid = room
	c.best.board = room.board()
	if err := c.run(ctx); err != nil {
		// What was found so far depends on when the search gave up.
		return candidate{board: room.board(), err: err}
	}
	return c.best
}

// goal is the length at which a climb stops. Where each length has its share of the set, they take turns.
func (e examiner) goal() int {
	if e.PerLength > 0 {
		return e.Moves.Min + int(e.index/e.turns()%e.lengths())
	}
	return e.MoveLimit()
}

func (c *climber) run(ctx context.Context) error {
	next := c.current.grid
	for tried := range c.Effort {
		if err := c.try(ctx, next, c.allowedLoss(tried)); err != nil {
			return err
		}
		if c.goal > 0 && c.best.result.Depth == c.goal {
			break
		}
		var changed bool
		next, changed = c.change()
		if !changed {
			break
		}
	}
	return nil
}

// allowedLoss draws how many moves shorter the next board's solution may be.
func (c *climber) allowedLoss(tried int) int {
	length := min(cycle, c.Effort)
	heat := hot - (hot-cold)*(tried%length)/length
	return int(int64(max(c.best.result.Depth, 40)) * int64(heat) * int64(c.random.tail()) / (1000 * 256))
}

// try searches a board, and moves to it unless its solution is too much shorter.
func (c *climber) try(ctx context.Context, g grid, allowedLoss int) error {
	board := g.board()
	result, narrow, err := c.measure(ctx, board)
	if err != nil {
		return err
	}
	length := 0
	if result.Outcome == engine.Solved && c.hasQualities(board, result) {
		length = result.Depth
	}
	if result.Outcome == engine.Unknown || length < c.current.length-allowedLoss || length == 0 && c.current.length > 0 {
		return nil
	}
	c.current = measured{grid: g, length: length, narrow: narrow}
	if length <= c.best.result.Depth || !c.accepts(board, result) {
		return nil
	}
	return c.record(ctx, candidate{board: board, result: result, suits: true})
}

// record makes a board the best. If it must be minimal it first loses its spare
// pieces, which leaves its answer as it is, and is dropped if it then no longer suits.
func (c *climber) record(ctx context.Context, found candidate) error {
	for c.Minimal {
		at, spare, err := c.firstSpare(ctx, &found)
		if err != nil {
			return err
		}
		if !spare {
			break
		}
		found.board = analyze.Without(found.board, at)
		found.result, err = c.search(ctx, found.board, c.goal)
		if err != nil || !c.accepts(found.board, found.result) || !c.allows(gridOf(found.board)) {
			return err
		}
	}
	c.best = found
	return nil
}

// measure searches a board, unless it is too wide. Left alone, a climb drifts to
// boards that are ever slower to search, and long solutions lie in narrow ones.
// But where the request fixes the pieces, there may be no narrow one to be had.
func (c *climber) measure(ctx context.Context, board engine.Board) (result engine.Result, narrow bool, err error) {
	mayBeWide := (c.Gems != nil || c.Flyers != nil) && (c.current.length == 0 || !c.current.narrow)
	err = c.searches.Borrow(ctx, c.Timeout, func(ctx context.Context, solver *engine.Solver) (err error) {
		result, err = solver.SearchNarrow(ctx, board, c.goal)
		narrow = !errors.Is(err, engine.ErrPositions)
		switch {
		case narrow:
			return err
		case mayBeWide:
			result, err = solver.Search(ctx, board, c.goal)
			return err
		}
		return nil
	})
	return result, narrow, err
}

// change returns a board a few squares away from the present one, or false if it finds none that the shape allows.
func (c *climber) change() (grid, bool) {
	const kinds = "    ###123@"
	const patience = 10_000
	g := grid{cells: make([]byte, len(c.current.cells)), width: c.current.width}
	for range patience {
		copy(g.cells, c.current.cells)
		for range 1 + c.random.below(3) {
			at := c.squares[c.random.below(len(c.squares))]
			if c.random.below(2) == 0 {
				g.cells[at] = kinds[c.random.below(len(kinds))]
			} else {
				g.swap(at, c.squares[c.random.below(len(c.squares))])
			}
		}
		if !bytes.Equal(g.cells, c.current.cells) && c.allows(g) {
			return g, true
		}
	}
	return g, false
}

// allows reports whether a board has the request's numbers of pieces, two gems or more of each colour, and none touching.
func (c *climber) allows(g grid) bool {
	var count ['@' + 1]int
	for _, at := range c.squares {
		count[g.cells[at]]++
		if g.touches(at) {
			return false
		}
	}
	gems, colours := 0, 0
	for _, n := range count['1' : '3'+1] {
		if n == 1 {
			return false
		}
		gems += n
		colours += min(n, 1)
	}
	return c.walls.has(count[engine.Wall]) && c.gems.has(gems) && c.colours.has(colours) && c.flyers.has(count[engine.Flyer])
}
