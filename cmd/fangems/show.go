package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/levels/picture"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/internal/solve"
)

type showCommand struct {
	*app
	input  inputFlags
	limits limitFlags
	search searchFlags
	cache  cacheFlags

	number              count
	moves, path, colour string
	ownMoves, svg       bool
}

func newShowCommand(a *app) *cobra.Command {
	c := &showCommand{app: a, number: 1}
	cmd := &cobra.Command{
		Use:   "show [FILE]",
		Short: "Replay a solution, step by step",
		Long: `Replay the solution of one board, or any other moves, with each slide and each
vanishing. It draws in colour on a terminal, as plain text when piped or under
NO_COLOR, and as a picture with -o NAME.svg.`,
		Example: `  fangems show boards.in --case 2
  fangems show boards.in --case 2 --moves DLUR -o wrong.svg
  fangems generate --count 1 --moves 5 | fangems show`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			c.ownMoves = cmd.Flags().Changed("moves")
			return c.run(cmd.Context(), args)
		},
	}
	flags := cmd.Flags()
	flags.Var(&c.number, "case", "the board to show, from 1")
	flags.StringVar(&c.moves, "moves", "", "play these `MOVES`, such as DLUR, in place of the solution")
	flags.StringVarP(&c.path, "output", "o", "", "write to this `FILE`: a picture if it ends in .svg, text if in .txt")
	flags.BoolVar(&c.svg, "svg", false, "write SVG, whatever the output is called")
	flags.StringVar(&c.colour, "color", "auto", "`WHEN` to draw text in colour: auto, always or never")
	commandLineOnly(flags, "case", "moves", "output", "svg")
	completeWith(cmd, "color", "auto", "always", "never")
	c.input.register(cmd)
	c.limits.register(cmd)
	c.search.register(cmd)
	c.cache.register(cmd)
	return cmd
}

func (c *showCommand) checkFlags() error {
	extension := strings.ToLower(filepath.Ext(c.path))
	c.svg = c.svg || extension == ".svg"
	c.moves = strings.ToUpper(strings.NewReplacer(" ", "", ",", "").Replace(c.moves))
	switch {
	case c.number == 0:
		return usagef("--case counts from 1")
	case strings.Trim(c.moves, "DLRU") != "":
		return usagef("--moves: %q is not one of D, L, R and U", []rune(strings.Trim(c.moves, "DLRU"))[0])
	case c.colour != "auto" && c.colour != "always" && c.colour != "never":
		return usagef("--color: want auto, always or never")
	case !c.svg && extension != "" && extension != ".txt":
		return usagef("-o: show writes .svg and .txt files, not %s", extension)
	}
	return nil
}

func (c *showCommand) run(ctx context.Context, args []string) error {
	if err := c.checkFlags(); err != nil {
		return err
	}
	if len(args) == 1 && isFolder(args[0]) {
		return usagef("%s is a folder: name one file in it", args[0])
	}
	in, err := c.input.open(ctx, c.app, args)
	if err != nil {
		return err
	}
	defer in.close()
	to, err := openTarget(c.app, c.path, in.names())
	if err != nil {
		return err
	}
	defer to.abort()
	chosen, err := c.find(in)
	if err != nil {
		return err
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
	return to.commit()
}

// find reads up to the chosen case, and tells only of what is wrong with that one.
func (c *showCommand) find(in *input) (corpus.Case, error) {
	in.report = func(m corpus.Message) {
		if m.Case == int(c.number) {
			in.messages.report(m)
		}
	}
	for {
		switch found, err := in.Next(); {
		case errors.Is(err, io.EOF):
			file := in.Files()[0]
			return found, fmt.Errorf("there is no case %d: %s has %s", c.number, file.Name, progress.Count(int64(file.Cases), "case"))
		case err != nil:
			return found, err
		case found.Number < int(c.number):
		case found.Invalid != "":
			return found, errIncomplete
		default:
			return found, nil
		}
	}
}

func (c *showCommand) replay(ctx context.Context, chosen corpus.Case) (*picture.Replay, error) {
	answer := corpus.Answer{Status: corpus.Solved, Moves: c.moves}
	if !c.ownMoves {
		searches, err := c.search.newPool()
		if err != nil {
			return nil, err
		}
		memo, closeMemo := c.cache.openOrWarn(ctx, c.stderr)
		defer closeMemo()
		solver := solve.NewSolver(searches, memo, warnOfMemo(c.stderr))
		if answer, err = solver.One(ctx, chosen, c.limits.Limits); err != nil {
			return nil, err
		}
	}
	replay, err := picture.Play(chosen.Board, answer.Moves)
	if err != nil {
		return nil, err
	}
	moves := progress.Count(int64(len(answer.Moves)), "move")
	var what string
	switch {
	case c.ownMoves:
		what = strings.TrimSpace(fmt.Sprintf("%s (%s): %s", answer.Moves, moves, replay.Outcome()))
	case answer.Status == corpus.Solved && answer.Moves == "":
		what = "no gems, so solved in no moves"
	case answer.Status == corpus.Solved:
		what = fmt.Sprintf("%s (%s)", answer.Moves, moves)
	case answer.Status == corpus.Unsolvable:
		what = "-1: no solution of any length"
	case answer.Status == corpus.BeyondLimit:
		what = "-1: no solution within " + progress.Count(int64(c.limits.MaxMoves), "move") + " (--max-moves)"
	default:
		newMessageLog(c.stderr).report(gaveUpMessage(answer))
		return nil, errIncomplete
	}
	replay.Title = fmt.Sprintf("%s, case %d: %s", filepath.Base(chosen.File), chosen.Number, what)
	return replay, nil
}

func (c *showCommand) textOptions(w io.Writer) picture.TextOptions {
	options := picture.TextOptions{Columns: 80, Colour: c.colour == "always"}
	if screen, ok := w.(*os.File); ok && onTerminal(screen) {
		if columns, _, err := term.GetSize(int(screen.Fd())); err == nil && columns > 0 {
			options.Columns = columns
		}
		if c.colour == "auto" {
			options.Colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		}
	}
	return options
}
