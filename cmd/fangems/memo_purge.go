package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/store"
)

type memoPurgeCommand struct {
	*app
	memo      memoFlags
	olderThan duration
	engine    count
	all       bool
}

func newMemoPurgeCommand(a *app) *cobra.Command {
	c := &memoPurgeCommand{app: a}
	cmd := &cobra.Command{
		Use:   "purge",
		Short: "Delete entries by age or engine version",
		Long:  "Delete the entries that match every filter given. No batch loses an answer by it.",
		Example: `  fangems memo purge --older-than 90d
  fangems memo purge --cluster --engine 1`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			match, err := c.filter(cmd.Flags().Changed("older-than"), cmd.Flags().Changed("engine"))
			if err != nil {
				return err
			}
			return c.run(cmd.Context(), match)
		},
	}
	c.memo.register(cmd)
	cmd.Flags().Var(&c.olderThan, "older-than", "delete entries saved longer ago than this, such as 90d")
	cmd.Flags().Var(&c.engine, "engine", "delete entries found by this engine version, as 'memo stats' lists them")
	cmd.Flags().BoolVar(&c.all, "all", false, "delete every entry")
	commandLineOnly(cmd.Flags(), "older-than", "engine", "all")
	return cmd
}

func (c *memoPurgeCommand) filter(byAge, byEngine bool) (match store.Filter, err error) {
	switch {
	case c.all && (byAge || byEngine):
		return match, usagef("--all does not go with --older-than or --engine")
	case !c.all && !byAge && !byEngine:
		return match, usagef("say what to delete: --older-than DURATION, --engine N, or --all for everything")
	case byEngine && c.engine == 0:
		return match, usagef("--engine: versions start at 1")
	}
	match.Engine = int(c.engine)
	if byAge {
		match.SavedBefore = time.Now().Add(-time.Duration(c.olderThan))
	}
	return match, nil
}

func (c *memoPurgeCommand) run(ctx context.Context, match store.Filter) error {
	var deleted int64
	memo, err := c.memo.open(ctx)
	switch {
	case errors.Is(err, errNoMemo):
		c.warnf("%v", err)
	case err != nil:
		return err
	default:
		defer memo.close()
		deleted, err = memo.Purge(ctx, match)
		if err != nil {
			return err
		}
	}
	_, err = fmt.Fprintf(c.stdout, "deleted %s from %s\n", progress.Count(deleted, "entry"), memo.name)
	return err
}
