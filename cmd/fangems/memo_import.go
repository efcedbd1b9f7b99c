package main

import (
	"context"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/memo/audit"
	"github.com/fangems/fangems/internal/memo/memofile"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/internal/textfile"
)

// auditFlags go where a memo's entries are searched again.
type auditFlags struct {
	searchFlags
	timeout time.Duration
}

func (f *auditFlags) register(cmd *cobra.Command) {
	f.searchFlags.register(cmd)
	cmd.Flags().Var((*duration)(&f.timeout), "timeout", "give up on proving an entry after this long (default: never)")
}

func (f *auditFlags) newAuditor() (audit.Auditor, error) {
	searches, err := f.newPool()
	return audit.Auditor{Pool: searches, Timeout: f.timeout}, err
}

type memoImportCommand struct {
	*app
	memo  memoFlags
	audit auditFlags
	trust bool
}

func newMemoImportCommand(a *app) *cobra.Command {
	c := &memoImportCommand{app: a}
	cmd := &cobra.Command{
		Use:   "import [FILE]",
		Short: "Add exported entries to the memo, after checking them",
		Long: `Add the entries that 'memo export' wrote to the memo. With no FILE, or with -,
read standard input. Nothing that the memo knows is replaced with less.

Each entry's key, form and solutions are checked, and whatever is new is proved
by searching again, since a false "unsolvable" or a solution that is not the
shortest would pass a replay. Faulty lines are named and left out.`,
		Example: `  fangems memo import memo.jsonl.zst
  fangems memo export | fangems memo import --cluster --trust`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	c.memo.register(cmd)
	c.audit.register(cmd)
	cmd.Flags().BoolVar(&c.trust, "trust", false, "do not search again: for an export of your own")
	commandLineOnly(cmd.Flags(), "trust")
	return cmd
}

func (c *memoImportCommand) run(ctx context.Context, args []string) error {
	auditor, err := c.audit.newAuditor()
	if err != nil {
		return err
	}
	name := "-"
	if len(args) == 1 {
		name = args[0]
	}
	from, err := c.console().Find(name)
	if err != nil {
		return err
	}
	memo, err := c.memo.openOrCreate(ctx)
	if err != nil {
		return err
	}
	defer memo.close()
	if from.Typed {
		fmt.Fprintf(c.stderr, "fangems: %s, or name a file\n", files.TypingHint("entries"))
	}
	in, err := from.Open(ctx)
	if err != nil {
		return err
	}
	defer in.Close()

	meter := c.startMeter(progress.Options{NoBar: from.Typed, Unit: "entries"})
	defer meter.Stop()
	faults := &faultLog{out: c.stderr}
	auditor.Memo = memo
	auditor.Progress = meter.Add
	auditor.Report = func(f audit.Fault) {
		faults.print(fmt.Sprintf("%s: line %d: %s", from.Name, f.Line, progress.Explain(f.Cause)))
	}
	counts, err := auditor.Import(ctx, memofile.NewReader(textfile.Unpack(in, 0)), c.trust)
	faults.finish()
	if err != nil {
		return err
	}
	meter.Finish(fmt.Sprintf("%s: %s saved to %s, %s known already, %s refused",
		progress.Took(counts.Saved+counts.Known+counts.Refused, "entry", meter.Elapsed()),
		humanize.Comma(counts.Saved), memo.name, humanize.Comma(counts.Known), humanize.Comma(counts.Refused)))
	return incompleteIf(counts.Refused > 0)
}
