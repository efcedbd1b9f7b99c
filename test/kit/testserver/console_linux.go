package testserver

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// openConsole opens the standard error of the go command that runs this test.
func openConsole() (*os.File, error) {
	parent := os.Getppid()
	if name, err := os.ReadFile(fmt.Sprintf("/proc/%d/comm", parent)); err != nil || string(name) != "go\n" {
		return nil, errors.New("not run by the go command")
	}
	path := fmt.Sprintf("/proc/%d/fd/2", parent)
	if info, err := os.Stat(path); err == nil && info.Mode()&(os.ModeNamedPipe|os.ModeCharDevice) != 0 {
		return os.OpenFile(path, os.O_WRONLY|unix.O_NONBLOCK, 0)
	}
	// A socket cannot be opened by name, and a file that is gets a position of
	// its own, at which the go command would write over us.
	pidfd, err := unix.PidfdOpen(parent, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(pidfd)
	fd, err := unix.PidfdGetfd(pidfd, 2, 0)
	if err != nil {
		return os.OpenFile("/dev/tty", os.O_WRONLY, 0)
	}
	return os.NewFile(uintptr(fd), path), nil
}
