package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/fangems/fangems/internal/hint"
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

// A usageError is a mistake on the command line.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// report prints the error that ended a command, and returns the exit code.
func report(stderr io.Writer, command string, err error) int {
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errIncomplete):
		return exitIncomplete
	case errors.As(err, new(usageError)):
		fmt.Fprintf(stderr, "fangems: %v\nTry '%s --help'.\n", err, command)
		return exitUsage
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(stderr, "fangems: interrupted")
	default:
		fmt.Fprintf(stderr, "fangems: %s\n", hint.Error(err))
	}
	return exitFailed
}
