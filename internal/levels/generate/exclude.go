package generate

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
)

// An Exclusion keeps out each board that shares a position with one of some
// others, in any disguise. A board's positions are its start and all that its
// solution passes through, but for the cleared one, which gives nothing away.
//
// A turned board may have another of the shortest solutions as its answer, so
// the answers of all eight orientations count. They count whatever their length,
// since the boards may have been solved under another move limit.
//
// Boards can share a position only if they have a room of the same shape, so
// only those are ever searched. It is safe for concurrent use.
type Exclusion struct {
	searches *solve.Pool
	timeout  time.Duration

	starts keySet
	byRoom map[engine.Key]*roomGroup
}

type keySet map[engine.Key]struct{}

func (s keySet) has(key engine.Key) bool {
	_, ok := s[key]
	return ok
}

// A roomGroup is the excluded boards that have a room of one shape.
type roomGroup struct {
	boards []excludedBoard

	mu        sync.Mutex
	positions keySet // nil until the boards have been searched
	err       error
}

type excludedBoard struct {
	engine.Board
	file   string
	number int
}

// Excludable passes on the boards to keep out. It fails on an invalid one, whose
// puzzle would otherwise be let in.
func Excludable(cases iter.Seq2[corpus.Case, error]) iter.Seq2[corpus.Case, error] {
	return func(yield func(corpus.Case, error) bool) {
		for c, err := range cases {
			if err == nil && c.Invalid != "" {
				err = fmt.Errorf("case %d of %s is not a board, so it cannot be kept out", c.Number, c.File)
			}
			if !yield(c, err) || err != nil {
				return
			}
		}
	}
}

// NewExclusion reads the boards to keep out, which must be [Excludable].
func NewExclusion(cases iter.Seq2[corpus.Case, error], searches *solve.Pool, timeout time.Duration) (*Exclusion, error) {
	x := &Exclusion{searches: searches, timeout: timeout, starts: keySet{}, byRoom: map[engine.Key]*roomGroup{}}
	for c, err := range Excludable(cases) {
		if err != nil {
			return nil, err
		}
		x.add(excludedBoard{Board: c.Board, file: c.File, number: c.Number})
	}
	return x, nil
}

func (x *Exclusion) add(b excludedBoard) {
	key := b.Canonical().Key
	if x.starts.has(key) {
		return
	}
	x.starts[key] = struct{}{}
	for _, shape := range roomShapes(b.Board) {
		if x.byRoom[shape] == nil {
			x.byRoom[shape] = new(roomGroup)
		}
		x.byRoom[shape].boards = append(x.byRoom[shape].boards, b)
	}
}

// screen marks a candidate that might otherwise join the set, if it is to be kept out.
func (x *Exclusion) screen(ctx context.Context, c *candidate) {
	switch {
	case x == nil:
	case x.starts.has(c.key):
		c.excluded = true
	case c.suits:
		c.excluded, c.err = x.sharesPosition(ctx, c.board)
	}
}

func (x *Exclusion) sharesPosition(ctx context.Context, b engine.Board) (bool, error) {
	for _, shape := range roomShapes(b) {
		group := x.byRoom[shape]
		if group == nil {
			continue
		}
		excluded, err := x.positionsOf(ctx, group)
		if err != nil {
			return false, err
		}
		positions, err := x.positions(ctx, b)
		if err != nil {
			return false, fmt.Errorf("--exclude needs its solution, of any length: %w", err)
		}
		if slices.ContainsFunc(positions, excluded.has) {
			return true, nil
		}
	}
	return false, nil
}

// positionsOf searches a group's boards once, unless that is interrupted.
func (x *Exclusion) positionsOf(ctx context.Context, group *roomGroup) (keySet, error) {
	group.mu.Lock()
	defer group.mu.Unlock()
	if group.positions == nil {
		positions, err := x.allPositions(ctx, group.boards)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		group.positions, group.err = positions, err
	}
	return group.positions, group.err
}

func (x *Exclusion) allPositions(ctx context.Context, boards []excludedBoard) (keySet, error) {
	var mu sync.Mutex
	all := keySet{}
	searchers, ctx := errgroup.WithContext(ctx)
	searchers.SetLimit(x.searches.Config().Jobs)
	for _, b := range boards {
		searchers.Go(func() error {
			positions, err := x.positions(ctx, b.Board)
			if err != nil {
				return fmt.Errorf("--exclude needs the solution to case %d of %s, of any length: %w", b.number, b.file, err)
			}
			mu.Lock()
			defer mu.Unlock()
			for _, key := range positions {
				all[key] = struct{}{}
			}
			return nil
		})
	}
	return all, searchers.Wait()
}

// positions returns the keys of a board's positions, some more than once.
func (x *Exclusion) positions(ctx context.Context, b engine.Board) ([]engine.Key, error) {
	keys := []engine.Key{b.Canonical().Key}
	if hasLoneGem(b) {
		return keys, nil
	}
	result, _, err := x.searches.Search(ctx, b, solve.Limits{Timeout: x.timeout})
	if err != nil {
		return nil, err
	}
	for orientation, moves := range result.Moves {
		position := b.Orient(engine.Orientation(orientation))
		for i := range len(moves) - 1 {
			position, _ = position.Play(moves[i : i+1]) // an answer holds only moves
			keys = append(keys, position.Canonical().Key)
		}
	}
	return keys, nil
}
