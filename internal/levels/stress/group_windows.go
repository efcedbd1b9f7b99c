package stress

import (
	"os/exec"

	"golang.org/x/sys/windows"
)

// startGroup starts a command in a job of its own, and returns what ends all of that.
func startGroup(cmd *exec.Cmd) (end func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	end = func() {
		_ = windows.TerminateJobObject(job, 1) // nothing more can be done
		_ = windows.CloseHandle(job)
	}
	if err := cmd.Start(); err != nil {
		end()
		return nil, err
	}
	// A process that has ended already cannot join.
	_ = cmd.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	return end, nil
}
