// Package files is the commands' inputs and outputs: the boards of FILE
// arguments, the messages about them, and the answers in -o or --out-dir.
package files

import (
	"fmt"
	"io"
	"io/fs"
	"os"
)

// A Console is what a run has besides its arguments.
type Console struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Memo           string // the path of the local memo, which no output may take; it need not exist
}

// A UsageError is a mistake on the command line.
type UsageError struct{ error }

func (e UsageError) Unwrap() error { return e.error }

// Usagef formats a [UsageError].
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// Piped reports whether another program reads standard output.
func (c Console) Piped() bool {
	file, ok := c.Stdout.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&fs.ModeNamedPipe != 0
}
