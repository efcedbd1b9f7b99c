package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/store"
)

type memoStatsCommand struct {
	*app
	memo memoFlags
	json bool
}

func newMemoStatsCommand(a *app) *cobra.Command {
	c := &memoStatsCommand{app: a}
	cmd := &cobra.Command{
		Use:     "stats",
		Short:   "Count the memo's entries and bytes",
		Example: "  fangems memo stats --cluster --json",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	c.memo.register(cmd)
	cmd.Flags().BoolVar(&c.json, "json", false, "print JSON")
	return cmd
}

func (c *memoStatsCommand) run(ctx context.Context) error {
	memo, err := c.memo.open(ctx)
	if errors.Is(err, errNoMemo) {
		c.warnf("%v", err)
		return c.print(memo.name, store.Stats{Engines: map[int]int64{}})
	}
	if err != nil {
		return err
	}
	defer memo.close()
	stats, err := memo.Stats(ctx)
	if err != nil {
		return err
	}
	return c.print(memo.name, stats)
}

func (c *memoStatsCommand) print(name string, stats store.Stats) error {
	if c.json {
		return json.NewEncoder(c.stdout).Encode(struct {
			Memo string `json:"memo"`
			store.Stats
		}{name, stats})
	}
	rows := [][]string{
		{"memo", name},
		{"size", humanize.IBytes(uint64(stats.Bytes))},
		{"entries", humanize.Comma(stats.Entries)},
		{"solved", humanize.Comma(stats.Solved)},
		{"unsolvable", humanize.Comma(stats.Unsolvable)},
		{"beyond-limit", humanize.Comma(stats.BeyondLimit)},
	}
	for _, version := range slices.Sorted(maps.Keys(stats.Engines)) {
		entries := humanize.Comma(stats.Engines[version])
		if version == engine.Version {
			entries += " (this program's)"
		}
		rows = append(rows, []string{fmt.Sprint("engine ", version), entries})
	}
	_, err := fmt.Fprint(c.stdout, progress.Table(rows))
	return err
}
