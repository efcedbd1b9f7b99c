package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/fangems/fangems/internal/db"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/scheduler"
)

const (
	exitOK         = 0
	exitFailed     = 1
	exitUsage      = 2
	exitIncomplete = 3
)

// errIncomplete ends a run that finished with a case unanswered or a fault
// found. The details have been reported already, so it prints nothing.
var errIncomplete = errors.New("not every case has its answer")

func incompleteIf(incomplete bool) error {
	if incomplete {
		return errIncomplete
	}
	return nil
}

func usagef(format string, args ...any) error { return files.Usagef(format, args...) }

// report prints the error that ended a command, and returns the exit code.
func report(stderr io.Writer, command string, err error) int {
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errIncomplete):
		return exitIncomplete
	case errors.As(err, new(files.UsageError)), errors.Is(err, db.ErrMalformed):
		fmt.Fprintf(stderr, "fangems: %v\nTry '%s --help'.\n", err, command)
		return exitUsage
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(stderr, "fangems: interrupted")
	case errors.Is(err, scheduler.ErrNotFound):
		fmt.Fprintf(stderr, "fangems: %v; `fangems status` lists them\n", err)
	default:
		fmt.Fprintf(stderr, "fangems: %s\n", progress.Explain(err))
	}
	return exitFailed
}
