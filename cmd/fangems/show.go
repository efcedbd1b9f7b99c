package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/levels/picture"
	"github.com/fangems/fangems/internal/progress"
)

type showCommand struct {
	*app
	input  inputFlags
	search searchFlags
	cache  cacheFlags

	cases               caseRange
	moves, path, colour string
	ownMoves, svg, html bool
}

func newShowCommand(a *app) *cobra.Command {
	c := &showCommand{app: a, cases: caseRange{first: 1, last: 1}}
	cmd := &cobra.Command{
		Use:   "show [FILE]",
		Short: "Replay a solution, step by step",
		Long: `Replay the solution of one board, or any other moves, with each slide and each
vanishing. It draws in colour on a terminal, as plain text when piped or under
NO_COLOR, and as a picture with -o NAME.svg.

With --case A..B or all it replays each board in turn, and its picture is a
contact sheet of their starts. With -o NAME.html that sheet is a document to
print from a browser, with the answers in a key at its end.`,
		Example: `  fangems show boards.in --case 2
  fangems show boards.in --case 2 --moves DLUR -o wrong.svg
  fangems show pack.in --case all -o pack.svg
  fangems show pack.in --case all -o pack.html
  fangems generate --count 1 --moves 5 | fangems show`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			c.ownMoves = cmd.Flags().Changed("moves")
			return c.run(cmd.Context(), args)
		},
	}
	flags := cmd.Flags()
	flags.Var(&c.cases, "case", "the board to show, from 1; or several, as A..B or all")
	flags.StringVar(&c.moves, "moves", "", "play these `MOVES`, such as DLUR, in place of the solution")
	registerOutput(cmd, &c.path, "write to this `FILE`: a picture if it ends in .svg, a sheet to print if in .html, text if in .txt")
	flags.BoolVar(&c.svg, "svg", false, "write SVG, whatever the output is called")
	flags.StringVar(&c.colour, "color", "auto", "`WHEN` to draw text in colour: auto, always or never")
	commandLineOnly(flags, "case", "moves", "svg")
	completeWith(cmd, "color", "auto", "always", "never")
	c.input.register(cmd)
	c.search.register(cmd)
	c.cache.register(cmd)
	return cmd
}

// normalizeFlags also checks them.
func (c *showCommand) normalizeFlags() error {
	extension := files.Ending(c.path)
	c.svg = c.svg || extension == ".svg"
	c.html = !c.svg && extension == ".html"
	c.moves = strings.ToUpper(strings.NewReplacer(" ", "", ",", "").Replace(c.moves))
	switch {
	case c.cases.first == 0:
		return usagef("--case counts from 1")
	case c.cases.several && c.ownMoves:
		return usagef("--moves goes with one --case")
	case c.html && c.ownMoves:
		return usagef("--moves: a sheet to print shows no replay; write .svg or .txt")
	case strings.Trim(c.moves, "DLRU") != "":
		return usagef("--moves: %q is not one of D, L, R and U", []rune(strings.Trim(c.moves, "DLRU"))[0])
	case c.colour != "auto" && c.colour != "always" && c.colour != "never":
		return usagef("--color: want auto, always or never")
	case !c.svg && !c.html && extension != "" && extension != ".txt":
		return usagef("-o: show writes .svg, .html and .txt files, not %s", extension)
	}
	return nil
}

func (c *showCommand) run(ctx context.Context, args []string) error {
	if err := c.normalizeFlags(); err != nil {
		return err
	}
	if len(args) == 1 && files.IsFolder(args[0]) {
		return usagef("%s is a folder: name one file in it", args[0])
	}
	in, err := c.console().OpenInput(ctx, args, c.input.strict)
	if err != nil {
		return err
	}
	defer in.Close()
	to, err := c.console().OpenTarget(c.path, in.Names())
	if err != nil {
		return err
	}
	defer to.Abort()
	if c.cases.several || c.html {
		return c.showSeveral(ctx, in, to)
	}
	chosen, err := in.Pick(c.cases.first)
	if err != nil {
		return err
	}
	if chosen.Invalid != "" {
		return errIncomplete
	}
	replay, err := c.replay(ctx, chosen)
	if err != nil {
		return err
	}
	if c.svg {
		err = replay.WriteSVG(to)
	} else {
		err = replay.WriteText(to, c.textOptions(to.Writer))
	}
	if err != nil {
		return err
	}
	return to.Commit()
}

func (c *showCommand) replay(ctx context.Context, chosen corpus.Case) (*picture.Replay, error) {
	if c.ownMoves {
		return picture.OfMoves(chosen, c.moves)
	}
	searches, err := c.search.newPool()
	if err != nil {
		return nil, err
	}
	solver, closeMemo := c.cache.openSolver(ctx, searches, c.stderr)
	defer closeMemo()
	answer, err := solver.One(ctx, chosen, c.input.Limits)
	if err != nil {
		return nil, err
	}
	if !answer.Status.Answered() {
		fmt.Fprintf(c.stderr, "fangems: %v\n", files.GaveUp(answer))
		return nil, errIncomplete
	}
	return picture.OfAnswer(answer, c.input.MaxMoves)
}

func (c *showCommand) textOptions(w io.Writer) picture.TextOptions {
	columns, onTerminal := progress.Terminal(w)
	takesColour := onTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return picture.TextOptions{Columns: columns, Colour: c.colour == "always" || c.colour == "auto" && takesColour}
}
