package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fangems/fangems"
	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/levels/generate"
	"github.com/fangems/fangems/internal/progress"
)

type generateCommand struct {
	*app
	flags  *pflag.FlagSet
	output outputFlags
	limits limitFlags
	search searchFlags

	count, perLength, attempts          count
	seed                                int64
	size                                boardSize
	walls, gems, colours, flyers, moves span
	exclude                             []string
	strict                              bool
}

func newGenerateCommand(a *app) *cobra.Command {
	side := generate.Range{Min: 8, Max: 8}
	c := &generateCommand{app: a, count: 10, size: boardSize{side, side}}
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Make random boards",
		Long: `Make random boards in the judge's format, or with their answers as jsonl or csv.

The same flags give the same boards on every machine. No two are the same puzzle
in any rotation, reflection or colouring, and no gems of one colour touch. Where
a flag takes a range A..B, each board draws its own number from it.`,
		Example: `  fangems generate --count 50 --size 10x12 --moves 8..14 --seed 7 -o 1.in
  fangems generate --moves 1..12 --per-length 100 --format jsonl --exclude train.jsonl
  fangems generate --count 1000000 | fangems solve > answers.out`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	c.flags = cmd.Flags()
	c.flags.VarP(&c.count, "count", "n", "boards to make")
	c.flags.Int64Var(&c.seed, "seed", 1, "another `N` gives other boards")
	c.flags.Var(&c.size, "size", "height and width, border included; either may be a range")
	c.flags.Var(&c.walls, "walls", "walls inside the border (default: a tenth to a quarter of the squares)")
	c.flags.Var(&c.gems, "gems", "gems of all colours together (default: a ninth to a quarter of the squares)")
	c.flags.Var(&c.colours, "colours", "colours, each with at least two gems (default: 1..3)")
	c.flags.Var(&c.flyers, "flyers", "flyers (default: up to one square in 18)")
	c.flags.Var(&c.moves, "moves", "keep only boards whose shortest solution is this long")
	c.flags.Var(&c.perLength, "per-length", "make this many boards of each length in --moves, in place of --count")
	c.flags.StringArrayVar(&c.exclude, "exclude", nil, "keep out every disguise of the boards in this `FILE` or folder; may be repeated")
	c.flags.Var(&c.attempts, "attempts", "give up after dropping this many boards in a row (default: fewer, the more pieces they have)")
	c.flags.BoolVar(&c.strict, "strict", false, "keep the judge's promises, so that every -1 is proved")
	registerOutput(cmd, &c.output.path, outputUsage)
	c.flags.StringVar(&c.output.format, "format", "", "`NAME` of the output format: judge (the default), or jsonl or csv with the answers")
	c.flags.StringVar(&c.output.fields, "fields", "", "`LIST` of columns for jsonl and csv (default: "+generate.DefaultFields+")")
	c.limits.register(cmd)
	c.search.register(cmd)
	completeWith(cmd, "format", "judge", "jsonl", "csv")
	c.flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "colors" {
			return "colours"
		}
		return pflag.NormalizedName(name)
	})
	return cmd
}

func (c *generateCommand) request() (generate.Request, error) {
	r := generate.Request{
		Shape: generate.Shape{
			Height: c.size.height, Width: c.size.width,
			Walls: c.walls.Range, Gems: c.gems.Range, Colours: c.colours.Range, Flyers: c.flyers.Range,
		},
		Seed: uint64(c.seed), Count: int(c.count), PerLength: int(c.perLength), Moves: c.moves.Range,
		Attempts: int64(c.attempts), MaxMoves: c.limits.MaxMoves, Timeout: c.limits.Timeout,
	}
	if err := r.Validate(); err != nil {
		return r, usagef("%w", err)
	}
	perLength := c.flags.Changed("per-length")
	switch {
	case perLength && c.flags.Changed("count"):
		return r, usagef("--per-length and --count do not go together")
	case perLength && r.Moves == nil:
		return r, usagef("--per-length needs the lengths to fill, such as --moves 1..12")
	case r.Count == 0 || perLength && r.PerLength == 0:
		return r, usagef("--count and --per-length are at least 1")
	case r.Moves != nil && r.Moves.Max == 0, perLength && r.Moves.Min == 0:
		return r, usagef("--moves starts at 1, since every board has gems")
	case r.Moves != nil && r.MaxMoves > 0 && r.Moves.Max > r.MaxMoves:
		if c.flags.Changed("max-moves") {
			return r, usagef("--moves %v goes past --max-moves %d", r.Moves, r.MaxMoves)
		}
		r.MaxMoves = r.Moves.Max
	}
	if c.strict {
		r.StrictMoves = fangems.JudgeMaxMoves
		tooLarge := r.Height.Max > corpus.JudgeRows || r.Width.Max > corpus.JudgeColumns
		tooLong := r.Moves != nil && r.Moves.Max > fangems.JudgeMaxMoves
		if r.Total() > corpus.JudgeBoards || tooLarge || tooLong {
			return r, usagef("--strict: the judge promises at most %d boards, --size %dx%d and %d moves",
				corpus.JudgeBoards, corpus.JudgeRows, corpus.JudgeColumns, fangems.JudgeMaxMoves)
		}
	}
	return r, nil
}

func (c *generateCommand) run(ctx context.Context) error {
	request, err := c.request()
	if err != nil {
		return err
	}
	options, err := c.output.options()
	if err != nil {
		return err
	}
	request.Answers = options.Format != corpus.Judge
	searches, err := c.search.newPool()
	if err != nil {
		return err
	}
	keys, excluded, err := c.readExcluded(ctx)
	if err != nil {
		return fmt.Errorf("--exclude: %w", err)
	}
	request.Exclude = keys
	if request.MaxMoves > c.limits.MaxMoves && !request.Answers {
		c.warnf("a board that needs more than %d moves gets -1, unless it is solved with --max-moves %d", c.limits.MaxMoves, request.MaxMoves)
	}

	// In a pipeline, the command that reads the boards draws its own bar.
	piped := c.output.path == "" && c.console().Piped() && request.Moves == nil
	meter := c.startMeter(progress.Options{NoBar: piped, Unit: "boards", Total: request.Total()})
	defer meter.Stop()
	to, err := c.console().OpenTarget(c.output.path, excluded)
	if err != nil {
		return err
	}
	defer to.Abort()
	writer, err := generate.NewWriter(to, options.WriteOptions, request.Total())
	if err != nil {
		return err
	}

	var tried int64
	err = generate.Run(ctx, searches, request, generate.Output{
		Write: func(a corpus.Answer) error {
			meter.Add()
			return writer.Write(a)
		},
		Waiting: func(n int64) error {
			tried = n
			meter.SetNote(progress.Count(tried, "attempt"))
			return writer.Flush()
		},
	})
	if err != nil {
		_ = writer.Flush() // the run has its error already
		return err
	}
	if err := to.Commit(); err != nil {
		return err
	}
	meter.Finish(progress.Took(request.Total(), "board", meter.Elapsed()) + ", from " + progress.Count(tried, "attempt"))
	return nil
}

// readExcluded returns the keys of the boards to keep out, and the names of their files.
func (c *generateCommand) readExcluded(ctx context.Context) (map[engine.Key]struct{}, []string, error) {
	if len(c.exclude) == 0 {
		return nil, nil, nil
	}
	in, err := c.console().OpenInput(ctx, c.exclude, false)
	if err != nil {
		return nil, nil, err
	}
	defer in.Close()
	keys, err := generate.Keys(in.All())
	return keys, in.Names(), err
}
