package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/levels/generate"
)

type generateCommand struct {
	*app
	flags  *pflag.FlagSet
	output outputFlags
	limits limitFlags
	search searchFlags
	work   workFlags

	count, perLength, attempts, effort           count
	seed                                         int64
	size                                         boardSize
	walls, gems, colours, flyers, moves, cascade span
	exclude                                      []string
	template                                     string

	strict, unique, minimal, unsolvable, hardest, sort bool
}

func newGenerateCommand(a *app) *cobra.Command {
	side := generate.Range{Min: 8, Max: 8}
	c := &generateCommand{app: a, count: 10, effort: generate.DefaultEffort, size: boardSize{side, side}}
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Make random boards",
		Long: `Make random boards in the judge's format, or with their answers as jsonl or csv.

The same flags give the same boards on every machine. No two are the same puzzle
in any rotation, reflection or colouring, and no gems of one colour touch. Where
a flag takes a range A..B, each board draws its own number from it.`,
		Example: `  fangems generate --count 50 --size 10x12 --moves 8..14 --seed 7 -o 1.in
  fangems generate --moves 1..12 --per-length 100 --exclude train.jsonl -o test.jsonl
  fangems generate --template shapes.in --moves 4..12 --unique --minimal --sort
  fangems generate --size 12x20 --cascade 4..6
  fangems generate --count 1 --size 8x8 --hardest --max-moves 0
  fangems generate --count 1000000 | fangems solve > answers.out`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := c.checkWork(cmd, &c.work); err != nil {
				return err
			}
			if c.template != "" {
				c.warnOfNoEffect(cmd, "with --template", "size")
			}
			if !c.hardest {
				c.warnOfNoEffect(cmd, "without --hardest", "effort")
			}
			return c.run(cmd.Context())
		},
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
	c.flags.Var(&c.cascade, "cascade", "keep only boards on which gems vanish this many times within one move of the answer, at the most")
	c.flags.Var(&c.perLength, "per-length", "make this many boards of each length in --moves, in place of --count")
	c.flags.BoolVar(&c.unique, "unique", false, "keep only boards with one shortest solution")
	c.flags.BoolVar(&c.minimal, "minimal", false, "keep only boards whose answer needs every flyer, and every wall that is not the template's")
	c.flags.BoolVar(&c.unsolvable, "unsolvable", false, "keep only boards that are proved to have no solution, and not by a lone gem")
	c.flags.StringVar(&c.template, "template", "", "take the walls from the boards in this `FILE`, in turn; --walls then adds more")
	c.flags.BoolVar(&c.hardest, "hardest", false, "improve each board step by step, towards the longest solution that the other flags allow")
	c.flags.Var(&c.effort, "effort", "with --hardest, the boards to try for each")
	c.flags.BoolVar(&c.sort, "sort", false, "write the shortest solutions first")
	c.flags.StringArrayVar(&c.exclude, "exclude", nil, "keep out boards whose solutions share a position with those in this `FILE` or folder; may be repeated")
	c.flags.Var(&c.attempts, "attempts", "give up after dropping this many boards in a row (default: fewer, the more pieces they have)")
	c.flags.BoolVar(&c.strict, "strict", false, "keep the judge's promises, so that every -1 is proved")
	registerOutput(cmd, &c.output.path, outputUsage)
	c.flags.StringVar(&c.output.format, "format", "", "the format's `NAME`: judge, or jsonl or csv with the answers (default: by the output's ending, or judge)")
	c.flags.StringVar(&c.output.fields, "fields", "", "`LIST` of columns for jsonl and csv, from those of analyze (default: "+generate.DefaultFields+")")
	c.limits.register(cmd)
	c.search.register(cmd)
	c.work.register(cmd)
	c.work.registerDetach(cmd)
	completeWith(cmd, "format", "judge", "jsonl", "csv")
	c.flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "colors" {
			return "colours"
		}
		return pflag.NormalizedName(name)
	})
	return cmd
}

func (c *generateCommand) run(ctx context.Context) error {
	templates, inputs, err := c.readTemplates(ctx)
	if err != nil {
		return fmt.Errorf("--template: %w", err)
	}
	request, err := c.request(templates)
	if err != nil {
		return err
	}
	options, err := c.output.optionsFor(corpus.AnalysisRecords, corpus.Judge)
	if err != nil {
		return err
	}
	request.Answers = options.Format != corpus.Judge
	request.Figures = generate.FiguresFor(options.WriteOptions)
	if request.MaxMoves > c.limits.MaxMoves && !request.Answers {
		c.warnf("a board that needs more than %d moves gets -1, unless it is solved with --max-moves %d", c.limits.MaxMoves, request.MaxMoves)
	}
	if c.work.on {
		return c.runOnCluster(ctx, request, inputs, options.WriteOptions)
	}
	return c.runHere(ctx, request, inputs, options.WriteOptions)
}

func (c *generateCommand) runHere(ctx context.Context, request generate.Request, inputs []string, options corpus.WriteOptions) error {
	searches, err := c.search.newPool()
	if err != nil {
		return err
	}
	excluded, err := c.readExcluded(ctx, func(in *files.Input) (err error) {
		request.Exclude, err = generate.NewExclusion(in.All(), searches, request.Timeout)
		return err
	})
	if err != nil {
		return err
	}
	to, err := c.console().OpenTarget(c.output.path, append(inputs, excluded...))
	if err != nil {
		return err
	}
	defer to.Abort()
	w, err := c.newSetWriter(request, to, options, request.Total())
	if err != nil {
		return err
	}
	defer w.meter.Stop()
	return w.finish(generate.Run(ctx, searches, request, generate.Output{Write: w.write, Waiting: w.waiting}))
}
