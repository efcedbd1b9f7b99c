//go:build unix

package stress

import (
	"os/exec"
	"syscall"
)

// startGroup starts a command in a process group of its own, and returns what ends all of that.
func startGroup(cmd *exec.Cmd) (end func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	group := cmd.Process.Pid
	return func() { _ = syscall.Kill(-group, syscall.SIGKILL) }, nil // it fails if none is left
}
