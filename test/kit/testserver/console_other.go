//go:build !linux

package testserver

import (
	"os"
	"runtime"
)

// openConsole opens the terminal.
func openConsole() (*os.File, error) {
	if runtime.GOOS == "windows" {
		return os.OpenFile("CONOUT$", os.O_WRONLY, 0)
	}
	return os.OpenFile("/dev/tty", os.O_WRONLY, 0)
}
