package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/engine"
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
		Example: `  fangems memo export -o memo.jsonl
  fangems memo export --cluster | fangems memo import --trust`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	c.memo.register(cmd)
	cmd.Flags().StringVarP(&c.path, "output", "o", "", "write to this `FILE`, which appears whole or not at all")
	commandLineOnly(cmd.Flags(), "output")
	return cmd
}

func (c *memoExportCommand) run(ctx context.Context) error {
	memo, err := c.memo.open(ctx)
	if err != nil {
		return err
	}
	defer memo.close()
	// What reads a pipe, such as an import, has the terminal for its own bar.
	meter := progress.Start(c.stderr, progress.Options{Quiet: c.quiet, NoBar: c.path == "", Unit: "entries"})
	defer meter.Stop()
	to, err := openTarget(c.app, c.path, []string{memo.name})
	if err != nil {
		return err
	}
	defer to.abort()

	var written, damaged int64
	out, faults := bufio.NewWriterSize(to, 64<<10), &faultLog{out: meter.Above(c.stderr)}
	for entry, err := range memo.All(ctx) {
		if err != nil {
			return errors.Join(err, out.Flush()) // a corrupt memo gives up what it can
		}
		if entry.Result.Outcome == engine.Unknown {
			damaged++
			faults.print(fmt.Sprintf("entry %v: left out, since its stored bytes are damaged", entry.Key))
			continue
		}
		if err := memofile.Write(out, entry); err != nil {
			return err
		}
		written++
		meter.Add(1, 0)
	}
	faults.finish()
	if err := out.Flush(); err != nil {
		return err
	}
	if err := to.commit(); err != nil {
		return err
	}
	meter.Finish("exported " + progress.Took(written, "entry", meter.Elapsed()) + " from " + memo.name)
	if damaged > 0 {
		return errIncomplete
	}
	return nil
}

// shownFaults is how many faults in a memo or an import are printed in full.
const shownFaults = 100

// A faultLog prints the first faults, and counts the rest.
type faultLog struct {
	out   io.Writer
	count int64
}

func (l *faultLog) print(fault string) {
	if l.count++; l.count <= shownFaults {
		fmt.Fprintf(l.out, "fangems: %s\n", fault)
	}
}

func (l *faultLog) finish() {
	if l.count > shownFaults {
		fmt.Fprintf(l.out, "fangems: and %s\n", progress.Count(l.count-shownFaults, "more fault"))
	}
}
