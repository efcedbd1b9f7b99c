package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/fangems/fangems/engine"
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
	table := tabwriter.NewWriter(c.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "memo\t%s\nsize\t%s\n", name, humanize.IBytes(uint64(stats.Bytes)))
	fmt.Fprintf(table, "entries\t%s\nsolved\t%s\nunsolvable\t%s\nbeyond-limit\t%s\n",
		humanize.Comma(stats.Entries), humanize.Comma(stats.Solved), humanize.Comma(stats.Unsolvable), humanize.Comma(stats.BeyondLimit))
	for _, version := range slices.Sorted(maps.Keys(stats.Engines)) {
		note := ""
		if version == engine.Version {
			note = " (this program's)"
		}
		fmt.Fprintf(table, "engine %d\t%s%s\n", version, humanize.Comma(stats.Engines[version]), note)
	}
	return table.Flush()
}
