package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/batch"
)

// run is the whole program, and returns its exit code.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := newApp(stdin, stdout, stderr)
	root := newRootCommand(a)
	root.SetArgs(args)

	// Cobra's own errors, such as an unknown flag, all come before this hook.
	parsed := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if err := flagsFromEnvironment(cmd.Flags()); err != nil {
			return err
		}
		if err := checkLimits(cmd.Flags()); err != nil {
			return err
		}
		if err := cmd.ValidateRequiredFlags(); err != nil {
			return err
		}
		if err := cmd.ValidateFlagGroups(); err != nil {
			return err
		}
		a.memoPath = memoPath(cmd)
		parsed = true
		return nil
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !parsed {
		err = usagef("%w", err)
	}
	return report(stderr, cmd.CommandPath(), err)
}

// memoPath is where the command keeps its local memo, or "" if it has none.
func memoPath(cmd *cobra.Command) string {
	flag := cmd.Flags().Lookup("cache")
	if flag == nil {
		return ""
	}
	cache := cacheFlags{path: flag.Value.String()}
	path, _ := cache.location() // opening the memo reports the error
	return path
}

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "fangems",
		Short: "Solve Fans and Gems boards (UVa 10274) in bulk",
		Long: `Solve Fans and Gems boards (UVa 10274) in bulk, in one process or on a cluster.

Every flag that is a setting also reads FANGEMS_<FLAG>, such as FANGEMS_MAX_MOVES.`,
		Example:       "  fangems solve boards.in",
		Version:       batch.ProgramVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.PersistentFlags().BoolVarP(&a.quiet, "quiet", "q", false, "no progress and no summary; warnings and errors still show")
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Solving", newSolveCommand(a), newServeCommand(a), newMemoCommand(a))
	group("Setting problems", newGenerateCommand(a), newAnalyzeCommand(a), newSelectCommand(a), newCheckCommand(a), newStressCommand(a),
		newShowCommand(a))
	group("Running a cluster", newMigrateCommand(a), newWorkerCommand(a), newEnqueueCommand(a), newCollectCommand(a),
		newStatusCommand(a), newCancelCommand(a), newRetryCommand(a), newDeleteCommand(a))
	stateLimits(root)
	return root
}
