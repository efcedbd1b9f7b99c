//go:build linux

// Package rig runs the built program as real processes, and breaks the links
// between them and their servers. The end-to-end tests and the soak share it.
package rig

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// A Program is a fangems binary with the variables that point it at its servers.
type Program struct {
	Path string
	Env  []string
}

// With returns the program with more variables, which override earlier ones.
func (p Program) With(env ...string) Program {
	return Program{Path: p.Path, Env: slices.Concat(p.Env, env)}
}

// Using returns the program pointed at a Redis and a Postgres.
func (p Program) Using(redisURL, postgresURL string) Program {
	return p.With("FANGEMS_REDIS="+redisURL, "FANGEMS_POSTGRES="+postgresURL)
}

// A Process is one run of a [Program]. It dies with the process that started it.
type Process struct {
	Stdin          io.WriteCloser
	Stdout, Stderr Output

	cmd    *exec.Cmd
	exited chan struct{}
}

// Start starts the program. The caller's own settings do not reach it, so that
// it can never find a cluster that is in use.
func (p Program) Start(args ...string) (_ *Process, err error) {
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "FANGEMS_") || strings.HasPrefix(v, "PG")
	})
	process := &Process{cmd: exec.Command(p.Path, args...), exited: make(chan struct{})}
	cmd := process.cmd
	cmd.Env = slices.Concat(inherited, []string{"GORACE=atexit_sleep_ms=0"}, p.Env)
	cmd.Stdout = &process.Stdout
	cmd.Stderr = &process.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	process.Stdin, err = cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // The exit code is kept in cmd.ProcessState.
		close(process.exited)
	}()
	return process, nil
}

// Output runs the program to its end, and returns its standard output. Any
// exit code but 0 is an error.
func (p Program) Output(ctx context.Context, args ...string) (string, error) {
	process, err := p.Start(args...)
	if err != nil {
		return "", err
	}
	defer process.Kill()
	process.Stdin.Close()
	err = process.Expect(ctx, 0)
	return process.Stdout.String(), err
}

func (p *Process) String() string {
	return fmt.Sprintf("fangems %s (process %d)", strings.Join(p.cmd.Args[1:], " "), p.PID())
}

// PID returns the process's ID.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Signal sends a signal, unless the process has exited.
func (p *Process) Signal(signal syscall.Signal) { _ = p.cmd.Process.Signal(signal) }

// Kill is kill -9, and waits for the end.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
	<-p.exited
}

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Wait returns the exit code, which is -1 after a fatal signal.
func (p *Process) Wait(ctx context.Context) (int, error) {
	select {
	case <-p.exited:
		return p.cmd.ProcessState.ExitCode(), nil
	case <-ctx.Done():
		return 0, fmt.Errorf("%v still runs: %w", p, ctx.Err())
	}
}

// Expect waits for an exit code, and for texts on standard error.
func (p *Process) Expect(ctx context.Context, code int, texts ...string) error {
	got, err := p.Wait(ctx)
	if err != nil {
		return err
	}
	said := p.Stderr.String()
	if got != code || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(said, text) }) {
		return fmt.Errorf("%v: want exit code %d and %q, got %d and:\n%s", p, code, texts, got, said)
	}
	return nil
}

// Says waits for a text on standard error.
func (p *Process) Says(ctx context.Context, text string) error {
	said := func() bool { return strings.Contains(p.Stderr.String(), text) }
	err := Until(ctx, fmt.Sprintf("%v says %q", p, text), func() bool { return said() || p.Exited() })
	if err == nil && !said() {
		return fmt.Errorf("%v exited without saying %q:\n%s", p, text, &p.Stderr)
	}
	return err
}

// Misbehaved reports whether the process has raced or panicked.
func (p *Process) Misbehaved() bool {
	said := p.Stderr.String()
	return strings.Contains(said, "DATA RACE") || strings.Contains(said, "panic: ") || strings.Contains(said, "fatal error: ")
}

// PeakMemory returns the most bytes that the process has had resident, or 0
// once it has exited.
func (p *Process) PeakMemory() int64 {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(p.PID()) + "/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kib int64
	_, _ = fmt.Sscan(rest, &kib)
	return kib << 10
}

// An Output is what a process has written so far.
type Output struct {
	mu    sync.Mutex
	text  strings.Builder
	lines int
}

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.lines += bytes.Count(p, []byte("\n"))
	return o.text.Write(p)
}

// Lines counts the whole lines.
func (o *Output) Lines() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.lines
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// Until polls a condition until it holds, and fails only when ctx ends.
func Until(ctx context.Context, what string, holds func() bool) error {
	const slowest = 100 * time.Millisecond
	for pause := 5 * time.Millisecond; !holds(); pause = min(2*pause, slowest) {
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting until %s: %w", what, ctx.Err())
		case <-time.After(pause):
		}
	}
	return nil
}
