package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/store/postgres"
	"github.com/fangems/fangems/store/sqlite"
)

func newMemoCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "memo",
		Short: "Look after the memo of solved boards",
		Long:  "Look after the memo of solved boards: the local one, or with --cluster the shared one in Postgres.",
		Example: `  fangems memo stats
  fangems memo export | fangems memo import --cluster`,
		// Without a Run, Cobra answers an unknown subcommand with help and success.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newMemoStatsCommand(a), newMemoExportCommand(a), newMemoImportCommand(a), newMemoVerifyCommand(a), newMemoPurgeCommand(a))
	return cmd
}

// memoFlags pick the memo that a memo command works on.
type memoFlags struct {
	cmd     *cobra.Command
	cache   cacheFlags
	shared  bool
	cluster clusterFlags
}

func (f *memoFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
	f.cache.registerPath(cmd)
	cmd.Flags().BoolVar(&f.shared, "cluster", false, "work on the shared memo in Postgres")
	f.cluster.registerPostgres(cmd)
}

// A namedMemo is an open memo, and what messages call it.
type namedMemo struct {
	store.Memo
	name  string
	close func()
}

// errNoMemo keeps a mistyped path from becoming a new, empty memo.
var errNoMemo = errors.New("there is no memo")

// open fails with errNoMemo if the local memo does not exist.
func (f *memoFlags) open(ctx context.Context) (namedMemo, error) {
	if path, err := f.cache.location(); err == nil && !f.shared && !onCommandLine(f.cmd, "postgres") {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return namedMemo{name: path}, fmt.Errorf("%w at %s yet", errNoMemo, path)
		}
	}
	return f.openOrCreate(ctx)
}

func (f *memoFlags) openOrCreate(ctx context.Context) (namedMemo, error) {
	switch {
	case f.shared && onCommandLine(f.cmd, "cache"):
		return namedMemo{}, usagef("--cache names the local memo and --cluster the shared one: give one of them")
	case f.shared:
		memo, err := postgres.Open(ctx, f.cluster.postgres)
		if err != nil {
			return namedMemo{}, err
		}
		return namedMemo{Memo: memo, name: "the shared memo in " + f.cluster.database(), close: func() { _ = memo.Close() }}, nil
	case onCommandLine(f.cmd, "postgres"):
		return namedMemo{}, usagef("--postgres needs --cluster, without which this is about the local memo")
	}
	path, err := f.cache.location()
	if err != nil {
		return namedMemo{}, err
	}
	file, err := sqlite.Open(ctx, path)
	if err != nil {
		return namedMemo{}, err
	}
	return namedMemo{Memo: file, name: path, close: func() { closeCache(file) }}, nil
}

// shownFaults is how many faults in a memo or an import are printed in full.
const shownFaults = 100

// A faultLog prints the first faults, and counts the rest.
type faultLog struct {
	out   io.Writer
	count int64
}

func (l *faultLog) print(fault string) {
	l.count++
	if l.count <= shownFaults {
		fmt.Fprintf(l.out, "fangems: %s\n", fault)
	}
}

func (l *faultLog) finish() {
	if l.count > shownFaults {
		fmt.Fprintf(l.out, "fangems: and %s\n", progress.Count(l.count-shownFaults, "more fault"))
	}
}
