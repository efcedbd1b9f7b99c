package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems"
	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/levels/generate"
)

func (c *generateCommand) request(templates []engine.Board) (generate.Request, error) {
	r := generate.Request{
		Shape: generate.Shape{
			Height: c.size.height, Width: c.size.width,
			Walls: c.walls.Range, Gems: c.gems.Range, Colours: c.colours.Range, Flyers: c.flyers.Range,
			Cascade: c.cascade.Range, Templates: templates,
		},
		Seed: uint64(c.seed), Count: int(c.count), PerLength: int(c.perLength), Moves: c.moves.Range,
		Attempts: int64(c.attempts), MaxMoves: c.limits.MaxMoves, Timeout: c.limits.Timeout,
		Unique: c.unique, Minimal: c.minimal, Unsolvable: c.unsolvable, Sort: c.sort,
	}
	if c.hardest {
		r.Effort = int(c.effort)
	}
	if err := r.Validate(); err != nil {
		return r, usagef("%w", err)
	}
	perLength := c.flags.Changed("per-length")
	switch {
	case c.hardest && c.effort == 0:
		return r, usagef("--effort is at least 1")
	case c.unsolvable && (c.unique || c.hardest || r.Moves != nil || r.Cascade != nil):
		return r, usagef("--unsolvable does not go with --moves, --cascade, --unique or --hardest, which ask for a solution")
	case perLength && c.flags.Changed("count"):
		return r, usagef("--per-length and --count do not go together")
	case perLength && r.Moves == nil:
		return r, usagef("--per-length needs the lengths to fill, such as --moves 1..12")
	case r.Count == 0 || perLength && r.PerLength == 0:
		return r, usagef("--count and --per-length are at least 1")
	case r.Total() > flagLimits["count"]:
		return r, usagef("--per-length times the lengths in --moves is at most %s", humanize.Comma(flagLimits["count"]))
	case r.Moves != nil && r.Moves.Max == 0, perLength && r.Moves.Min == 0:
		return r, usagef("--moves starts at 1, since every board has gems")
	case r.Moves != nil && r.MaxMoves > 0 && r.Moves.Max > r.MaxMoves:
		if wasTyped(c.flags.Lookup("max-moves")) {
			return r, usagef("--moves %v goes past --max-moves %d", r.Moves, r.MaxMoves)
		}
		r.MaxMoves = r.Moves.Max
	}
	if c.strict {
		r.StrictMoves = fangems.JudgeMaxMoves
		return r, checkStrict(&r)
	}
	return r, nil
}

// checkStrict fails if a set could break the judge's promises.
func checkStrict(r *generate.Request) error {
	tooLarge := r.Height.Max > corpus.JudgeRows || r.Width.Max > corpus.JudgeColumns
	if len(r.Templates) > 0 {
		tooLarge = slices.ContainsFunc(r.Templates, func(b engine.Board) bool {
			return b.Height() > corpus.JudgeRows || b.Width() > corpus.JudgeColumns
		})
	}
	tooLong := r.Moves != nil && r.Moves.Max > fangems.JudgeMaxMoves
	if r.Total() > corpus.JudgeBoards || tooLarge || tooLong {
		return usagef("--strict: the judge promises at most %d boards, --size %dx%d and %d moves",
			corpus.JudgeBoards, corpus.JudgeRows, corpus.JudgeColumns, fangems.JudgeMaxMoves)
	}
	return nil
}

// readTemplates returns the boards of --template, and the names of their files.
func (c *generateCommand) readTemplates(ctx context.Context) ([]engine.Board, []string, error) {
	if c.template == "" {
		return nil, nil, nil
	}
	in, err := c.console().OpenInput(ctx, []string{c.template}, false)
	if err != nil {
		return nil, nil, err
	}
	defer in.Close()
	var templates []engine.Board
	for template, err := range in.All() {
		if err != nil {
			return nil, nil, err
		}
		if template.Invalid != "" {
			return nil, nil, fmt.Errorf("case %d of %s is not a board", template.Number, template.File)
		}
		templates = append(templates, template.Board)
	}
	if len(templates) == 0 {
		return nil, nil, errors.New("it holds no board")
	}
	return templates, in.Names(), nil
}

// readExcluded passes the boards to keep out to read, if there are any, and returns the names of their files.
func (c *generateCommand) readExcluded(ctx context.Context, read func(*files.Input) error) (names []string, err error) {
	if len(c.exclude) == 0 {
		return nil, nil
	}
	defer func() {
		if err != nil {
			err = fmt.Errorf("--exclude: %w", err)
		}
	}()
	paths, err := files.AllBoardFiles(ctx, c.exclude)
	if err != nil {
		return nil, err
	}
	in, err := c.console().OpenInput(ctx, paths, false)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return in.Names(), read(in)
}
