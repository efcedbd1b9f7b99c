package main

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/levels/analyze"
	"github.com/fangems/fangems/internal/levels/pick"
	"github.com/fangems/fangems/internal/progress"
)

type selectCommand struct {
	*app
	input  inputFlags
	output outputFlags
	search searchFlags

	where, sort                []string
	reverse, shuffle, distinct bool
	seed                       int64
	count, maxPositions        count
}

func newSelectCommand(a *app) *cobra.Command {
	c := &selectCommand{app: a, maxPositions: analyze.DefaultMaxPositions}
	cmd := &cobra.Command{
		Use:   "select [FILE...]",
		Short: "Filter, sort, merge and convert boards",
		Long: `Write the boards that meet every condition: in the judge's exact format, or as
jsonl or csv with the input's own columns.

A FIELD is one of solve or analyze, which is worked out only if it is needed, or
else a column of the input. input.NAME is the column, even if a field has its name.
A board that is invalid, or whose condition is out of reach, is reported and left out.`,
		Example: `  fangems select pack.in --where 'dead>0' --sort luck --reverse
  fangems select set.jsonl --where status=solved --shuffle --count 50 -o 1.in
  fangems select old.csv new.jsonl --distinct --fields length -o all.csv`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !c.shuffle {
				c.warnOfNoEffect(cmd, "without --shuffle", "seed")
			}
			request, err := c.request(cmd)
			if err != nil {
				return err
			}
			return c.run(cmd.Context(), args, request)
		},
	}
	c.input.register(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&c.where, "where", nil, "keep the boards that meet a `CONDITION` such as 'dead>0', with = != < <= > or >=; may be repeated")
	flags.StringArrayVar(&c.sort, "sort", nil, "write the least `FIELD` first; may be repeated, to break ties")
	flags.BoolVar(&c.reverse, "reverse", false, "write the greatest first, or without --sort the last")
	flags.BoolVar(&c.shuffle, "shuffle", false, "write the boards, or the ties of --sort, in random order")
	flags.Int64Var(&c.seed, "seed", 1, "another `N` gives another shuffle")
	flags.BoolVar(&c.distinct, "distinct", false, "keep only the first disguise of each puzzle")
	flags.VarP(&c.count, "count", "n", "stop after this many boards (default: all)")
	flags.Var(&c.maxPositions, "max-positions", "the most positions to explore for one board; 0 means no limit")
	registerOutput(cmd, &c.output.path, outputUsage)
	flags.StringVar(&c.output.format, "format", "", "the format's `NAME`: judge, jsonl or csv (default: by the output's ending, or judge)")
	flags.StringVar(&c.output.fields, "fields", "", "`LIST` of analyze's fields to add to the input's columns")
	completeWith(cmd, "format", "judge", "jsonl", "csv")
	commandLineOnly(flags, "where", "sort", "reverse", "shuffle", "distinct", "count", "fields")
	c.search.register(cmd)
	return cmd
}

func (c *selectCommand) request(cmd *cobra.Command) (pick.Request, error) {
	options, err := c.output.optionsFor(corpus.AnalysisRecords, corpus.Judge)
	r := pick.Request{
		Distinct: c.distinct, Count: int(c.count), Order: pick.Order{Reverse: c.reverse, Shuffle: c.shuffle, Seed: uint64(c.seed)},
		Format: options.Format, Fields: options.Fields, Limits: c.input.Limits, MaxPositions: int(c.maxPositions),
	}
	if err != nil {
		return r, err
	}
	if c.count == 0 && onCommandLine(cmd, "count") {
		return r, usagef("--count is at least 1")
	}
	for _, text := range c.where {
		condition, err := pick.ParseCondition(text)
		if err != nil {
			return r, usagef("--where %q: %w", text, err)
		}
		if condition.SeeksMoreThan(r.MaxMoves) && !onCommandLine(cmd, "max-moves") {
			r.MaxMoves = 0
		}
		r.Where = append(r.Where, condition)
	}
	for _, name := range c.sort {
		field, err := pick.ParseField(name)
		if err != nil {
			return r, usagef("--sort: %w", err)
		}
		r.Sort = append(r.Sort, field)
	}
	return r, nil
}

func (c *selectCommand) run(ctx context.Context, args []string, request pick.Request) error {
	searches, err := c.search.newPool()
	if err != nil {
		return err
	}
	in, err := c.console().OpenInput(ctx, args, c.input.strict)
	if err != nil {
		return err
	}
	defer in.Close()
	in.Options.KeepRecords = true
	// The reader runs ahead, past --count too, so an invalid board is reported when its turn comes.
	in.Options.Report = func(m corpus.Message) {
		if m.Warning || m.Case == 0 {
			in.Messages.Report(m)
		}
	}
	to, err := c.console().OpenTarget(c.output.path, in.Names())
	if err != nil {
		return err
	}
	defer to.Abort()
	meter := c.meterFor(in, false)
	defer meter.Stop()

	summary, err := pick.Run(ctx, searches, in, request, pick.Output{To: to, Report: in.Messages.Report, Read: meter.Add})
	in.Close()
	if err != nil {
		return err
	}
	if err := to.Commit(); err != nil {
		return err
	}
	if summary.Kept == 0 {
		c.warnf("no board was kept")
	} else if summary.Kept < int64(request.Count) {
		c.warnf("--count is %d, but only %s could be kept", request.Count, progress.Count(summary.Kept, "board"))
	}
	text := fmt.Sprintf("kept %s of %s", humanize.Comma(summary.Kept), progress.Took(summary.Read, "board", meter.Elapsed()))
	if summary.Repeated > 0 {
		text += ", without " + progress.Count(summary.Repeated, "repeat")
	}
	if summary.Faults > 0 {
		text += "; " + humanize.Comma(summary.Faults) + " invalid, missing or in doubt"
	}
	meter.Finish(text)
	return incompleteIf(summary.Faults > 0)
}
