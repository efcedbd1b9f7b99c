package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/memo/memofile"
	"github.com/fangems/fangems/internal/progress"
)

type memoExportCommand struct {
	*app
	memo memoFlags
	path string
}

func newMemoExportCommand(a *app) *cobra.Command {
	c := &memoExportCommand{app: a}
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write the memo as JSON Lines",
		Long:  "Write every entry of the memo as a line of JSON, in the order of the keys.",
		Example: `  fangems memo export -o memo.jsonl.zst
  fangems memo export --cluster | fangems memo import --trust`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	c.memo.register(cmd)
	registerOutput(cmd, &c.path, outputUsage)
	return cmd
}

func (c *memoExportCommand) run(ctx context.Context) error {
	if files.FormatOf(c.path) == corpus.CSV {
		return usagef("-o: an export is JSON Lines, not CSV")
	}
	memo, err := c.memo.open(ctx)
	if err != nil {
		return err
	}
	defer memo.close()
	// In a pipeline, the command that reads the entries draws its own bar.
	meter := c.startMeter(progress.Options{NoBar: c.path == "", Unit: "entries"})
	defer meter.Stop()
	to, err := c.console().OpenTarget(c.path, nil)
	if err != nil {
		return err
	}
	defer to.Abort()

	var written int64
	out := bufio.NewWriterSize(to, 64<<10)
	faults := &faultLog{out: c.stderr}
	for entry, err := range memo.All(ctx) {
		if err != nil {
			return errors.Join(err, out.Flush()) // standard output keeps what a corrupt memo still gave
		}
		if entry.Result.Outcome == engine.Unknown {
			faults.print(fmt.Sprintf("entry %v: left out, since its stored bytes are damaged", entry.Key))
			continue
		}
		if err := memofile.Write(out, entry); err != nil {
			return err
		}
		written++
		meter.Add()
	}
	faults.finish()
	if err := out.Flush(); err != nil {
		return err
	}
	if err := to.Commit(); err != nil {
		return err
	}
	meter.Finish("exported " + progress.Took(written, "entry", meter.Elapsed()) + " from " + memo.name)
	return incompleteIf(faults.count > 0)
}
