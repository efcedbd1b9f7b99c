package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/store/sqlite"
)

// cacheFlags go wherever the local memo is used.
type cacheFlags struct {
	path string
	off  bool
}

// register is for a command that can do without a memo.
func (f *cacheFlags) register(cmd *cobra.Command) {
	f.registerPath(cmd)
	cmd.Flags().BoolVar(&f.off, "no-cache", false, "neither read nor write the local memo")
}

func (f *cacheFlags) registerPath(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "cache", "", "the `PATH` of the local memo (default: fangems/memo.db in the user's cache folder)")
}

// location is the memo's file.
func (f *cacheFlags) location() (string, error) {
	if f.path != "" {
		return f.path, nil
	}
	path, err := sqlite.DefaultPath()
	if err != nil {
		return "", fmt.Errorf("%w: name a file for the memo with --cache", err)
	}
	return path, nil
}

func (f *cacheFlags) open(ctx context.Context) (*sqlite.Memo, error) {
	path, err := f.location()
	if err != nil {
		return nil, err
	}
	return sqlite.Open(ctx, path)
}

// openOrWarn returns a nil memo under --no-cache, and after warning of one that
// cannot be opened.
func (f *cacheFlags) openOrWarn(ctx context.Context, stderr io.Writer) (memo store.Memo, closeMemo func()) {
	if f.off {
		return nil, func() {}
	}
	file, err := f.open(ctx)
	if err != nil {
		if ctx.Err() == nil {
			warnOfMemo(stderr)(err)
		}
		return nil, func() {}
	}
	return file, func() { closeCache(file) }
}

// openSolver returns a solver with the memo of openOrWarn.
func (f *cacheFlags) openSolver(ctx context.Context, searches *solve.Pool, stderr io.Writer) (solver *solve.Solver, closeMemo func()) {
	memo, closeMemo := f.openOrWarn(ctx, stderr)
	return solve.NewSolver(searches, memo, warnOfMemo(stderr)), closeMemo
}

// closeCache drops the error: closing only folds SQLite's log into the file, and the next run can read the log.
func closeCache(file *sqlite.Memo) { _ = file.Close() }

// warnOfMemo reports a failure of the memo that costs no answer.
func warnOfMemo(stderr io.Writer) func(error) {
	return func(err error) {
		fmt.Fprintf(stderr, "fangems: warning: solving anyway, though the memo failed: %s\n", progress.Explain(err))
	}
}
