package main

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/memo/audit"
	"github.com/fangems/fangems/internal/progress"
)

type memoVerifyCommand struct {
	*app
	memo        memoFlags
	audit       auditFlags
	sample      count
	all, repair bool
}

func newMemoVerifyCommand(a *app) *cobra.Command {
	c := &memoVerifyCommand{app: a, sample: 2000}
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Replay every solution in the memo, and search a sample again",
		Long: `Check the key and form of every entry and replay its solutions under the plain
rules. Then search a random sample again, which is the only test of "unsolvable",
of "shortest" and of "alphabetically first".`,
		Example: `  fangems memo verify
  fangems memo verify --cluster --all --repair`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	c.memo.register(cmd)
	c.audit.register(cmd)
	cmd.Flags().Var(&c.sample, "sample", "how many entries to search again")
	cmd.Flags().BoolVar(&c.all, "all", false, "search every entry again")
	cmd.Flags().BoolVar(&c.repair, "repair", false, "correct or delete the entries that are wrong")
	commandLineOnly(cmd.Flags(), "all", "repair")
	return cmd
}

func (c *memoVerifyCommand) run(ctx context.Context) error {
	auditor, err := c.audit.newAuditor()
	if err != nil {
		return err
	}
	memo, err := c.memo.open(ctx)
	if err != nil {
		return err
	}
	defer memo.close()
	stats, err := memo.Stats(ctx)
	if err != nil {
		return err
	}
	plan := audit.Plan{Sample: int64(c.sample), Total: stats.Entries, Repair: c.repair}
	if c.all {
		plan.Sample = plan.Total
	}

	meter := c.startMeter(progress.Options{Unit: "entries", Total: stats.Entries})
	defer meter.Stop()
	faults := &faultLog{out: c.stderr}
	auditor.Memo = memo
	auditor.Progress = meter.Add
	auditor.Report = func(f audit.Fault) { faults.print(fmt.Sprintf("entry %v: %s", f.Key, progress.Explain(f.Cause))) }
	counts, err := auditor.Verify(ctx, plan)
	faults.finish()
	if err != nil {
		return err
	}
	meter.Stop()
	if _, err := fmt.Fprintln(c.stdout, c.verdict(counts, memo.name)); err != nil {
		return err
	}
	return incompleteIf(counts.Unproved > 0 || counts.Wrong > 0 && !c.repair)
}

func (c *memoVerifyCommand) verdict(counts audit.Verified, memo string) string {
	line := fmt.Sprintf("%s checked, %s searched again: %s wrong",
		progress.Count(counts.Entries, "entry"), humanize.Comma(counts.Searched), humanize.Comma(counts.Wrong))
	if counts.Wrong > 0 && c.repair {
		line += " (now corrected or deleted) in " + memo
	} else if counts.Wrong > 0 {
		line += " (--all --repair corrects or deletes what is wrong)"
	}
	if counts.Unproved > 0 {
		line += fmt.Sprintf(", %s not proved for want of time or memory", humanize.Comma(counts.Unproved))
	}
	return line
}
