package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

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
	c.flags.StringVarP(&c.output.path, "output", "o", "", "write to this `FILE`, which appears whole or not at all")
	c.flags.StringVar(&c.output.format, "format", "", "`NAME` of the output format: judge (the default), or jsonl or csv with the answers")
	c.flags.StringVar(&c.output.fields, "fields", "", "`LIST` of columns for jsonl and csv (default: "+generatedFields+")")
	c.limits.register(cmd)
	c.search.register(cmd)
	commandLineOnly(c.flags, "output")
	completeWith(cmd, "format", "judge", "jsonl", "csv")
	c.flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "colors" {
			return "colours"
		}
		return pflag.NormalizedName(name)
	})
	return cmd
}

const generatedFields = "case,status,moves,length,key,board"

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
		return r, usageError{err}
	}
	switch perLength := c.flags.Changed("per-length"); {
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
		r.Honest = judgeMaxMoves
		if r.Total() > corpus.JudgeBoards || r.Height.Max > corpus.JudgeRows || r.Width.Max > corpus.JudgeColumns || r.Moves != nil && r.Moves.Max > judgeMaxMoves {
			return r, usagef("--strict: the judge promises at most %d boards, --size %dx%d and %d moves",
				corpus.JudgeBoards, corpus.JudgeRows, corpus.JudgeColumns, judgeMaxMoves)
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
	var excluded []string
	if request.Exclude, excluded, err = c.readExcluded(ctx); err != nil {
		return err
	}
	if request.MaxMoves > c.limits.MaxMoves && !request.Answers {
		fmt.Fprintf(c.stderr, "fangems: warning: a board that needs more than %d moves gets -1, unless it is solved with --max-moves %d\n", c.limits.MaxMoves, request.MaxMoves)
	}

	// In a pipeline, the command that reads the boards draws its own bar.
	piped := c.output.path == "" && isPipe(c.stdout) && request.Moves == nil
	meter := progress.Start(c.stderr, progress.Options{Quiet: c.quiet, NoBar: piped, Unit: "boards"})
	defer meter.Stop()
	meter.SetTotal(request.Total(), true)
	aboveBar := *c.app
	aboveBar.stdout = meter.Above(c.stdout)
	to, err := openTarget(&aboveBar, c.output.path, excluded)
	if err != nil {
		return err
	}
	defer to.abort()
	writer, err := newBoardWriter(to, options, request.Total())
	if err != nil {
		return err
	}

	var tried int64
	err = generate.Run(ctx, searches, request, generate.Output{
		Write: func(a corpus.Answer) error {
			meter.Add(1, 0)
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
	if err := to.commit(); err != nil {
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
	in, err := new(inputFlags).open(ctx, c.app, c.exclude)
	if err != nil {
		return nil, nil, fmt.Errorf("--exclude: %w", err)
	}
	defer in.close()
	keys := map[engine.Key]struct{}{}
	for {
		switch excluded, err := in.Next(); {
		case errors.Is(err, io.EOF):
			return keys, in.names(), nil
		case err != nil:
			return nil, nil, fmt.Errorf("--exclude: %w", err)
		case excluded.Invalid == "":
			keys[excluded.Board.Canonical().Key] = struct{}{}
		}
	}
}

func newBoardWriter(w io.Writer, options corpus.WriteOptions, total int64) (answerWriter, error) {
	if options.Format == corpus.Judge {
		return &judgeInputWriter{Writer: bufio.NewWriterSize(w, 64<<10), total: total}, nil
	}
	if options.Fields == nil {
		options.Fields, _ = corpus.ParseFields(generatedFields)
	}
	return corpus.NewWriter(w, options)
}

// A judgeInputWriter writes boards as the judge gives them, with a blank ignored line.
type judgeInputWriter struct {
	*bufio.Writer
	total int64
}

func (w *judgeInputWriter) Write(a corpus.Answer) error {
	text := w.AvailableBuffer()
	if a.Number == 1 {
		text = append(strconv.AppendInt(text, w.total, 10), '\n')
	}
	text = append(strconv.AppendInt(text, int64(a.Board.Height()), 10), ' ')
	text = append(strconv.AppendInt(text, int64(a.Board.Width()), 10), '\n')
	for _, row := range a.Board.Rows() {
		text = append(append(text, row...), '\n')
	}
	_, err := w.Writer.Write(append(text, '\n'))
	return err
}
