// Package files is the commands' inputs and outputs: the boards of FILE
// arguments, the messages about them, and the answers in -o or --out-dir.
package files

import (
	"io"
	"io/fs"
	"os"
)

// A Console is the standard streams of a run.
type Console struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Piped reports whether another program reads standard output.
func (c Console) Piped() bool {
	file, ok := c.Stdout.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&fs.ModeNamedPipe != 0
}
