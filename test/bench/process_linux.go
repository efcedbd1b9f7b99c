package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A usage is what one run of a process cost.
type usage struct {
	wall, cpu time.Duration
	peak      int64 // resident bytes
}

// A command is a process to measure.
type command struct {
	line  []string
	env   []string
	cores int // to pin it to; 0 means all
}

// measure runs the command to its end, with the file stdin, if any, as its input.
func (c command) measure(ctx context.Context, stdin string, stdout io.Writer) (usage, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.line[0], c.line[1:]...)
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	// The user's own settings would change the figures, or reach a cluster that is in use.
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "FANGEMS_") || strings.HasPrefix(v, "PG") || strings.HasPrefix(v, "GOMAXPROCS=")
	}), c.env...)
	if stdin != "" {
		file, err := os.Open(stdin)
		if err != nil {
			return usage{}, err
		}
		defer file.Close()
		cmd.Stdin = file
	}

	// Linux starts a child's peak memory at its parent's, so make ours small.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // without it, peaks are only overstated

	start := time.Now()
	err := startPinned(cmd, c.cores)
	if err == nil {
		err = cmd.Wait()
	}
	wall := time.Since(start)
	if err != nil {
		return usage{}, fmt.Errorf("%s: %w\n%s", strings.Join(c.line, " "), err, &stderr)
	}
	state := cmd.ProcessState
	used := usage{wall: wall, cpu: state.UserTime() + state.SystemTime()}
	if rusage, ok := state.SysUsage().(*syscall.Rusage); ok {
		used.peak = int64(rusage.Maxrss) << 10 //nolint:unconvert // it has 32 bits on some machines
	}
	return used, nil
}

// answer measures a command that prints the answers to an input, and checks them.
func (c command) answer(ctx context.Context, in input) (usage, error) {
	hash := sha256.New()
	used, err := c.measure(ctx, in.path, hash)
	if err != nil {
		return used, err
	}
	return used, in.check(strings.Join(c.line, " "), digest(hash.Sum(nil)))
}

// startPinned narrows the starting thread to the last few cores, which the child inherits.
func startPinned(cmd *exec.Cmd, cores int) error {
	if cores == 0 {
		return cmd.Start()
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var all unix.CPUSet
	if err := unix.SchedGetaffinity(0, &all); err != nil {
		return err
	}
	few := all
	for cpu := 0; few.Count() > cores; cpu++ {
		few.Clear(cpu)
	}
	if err := unix.SchedSetaffinity(0, &few); err != nil {
		return err
	}
	return errors.Join(cmd.Start(), unix.SchedSetaffinity(0, &all))
}

// A contender is one side of a comparison.
type contender func() (usage, error)

// race lets the contenders take turns, in alternating order so that a drift in
// the machine's speed favours none, and returns the median usage of each.
func race(turns int, contenders ...contender) ([]usage, error) {
	runs := make([][]usage, len(contenders))
	for turn := range turns {
		for i := range contenders {
			if turn%2 == 1 {
				i = len(contenders) - 1 - i
			}
			used, err := contenders[i]()
			if err != nil {
				return nil, err
			}
			runs[i] = append(runs[i], used)
		}
	}
	medians := make([]usage, len(runs))
	for i, all := range runs {
		medians[i] = usage{
			wall: median(all, func(u usage) time.Duration { return u.wall }),
			cpu:  median(all, func(u usage) time.Duration { return u.cpu }),
			peak: median(all, func(u usage) int64 { return u.peak }),
		}
	}
	return medians, nil
}

func median[N ~int64](runs []usage, of func(usage) N) N {
	slices.SortFunc(runs, func(a, b usage) int { return cmp.Compare(of(a), of(b)) })
	return (of(runs[(len(runs)-1)/2]) + of(runs[len(runs)/2])) / 2
}

// cpuSoFar is the time used by some running processes and their ended children.
func cpuSoFar(pids ...int) (total time.Duration) {
	const tick = 10 * time.Millisecond // USER_HZ, which Linux fixes
	for _, pid := range pids {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // one that has ended is in its parent's
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		for i := 11; i < min(15, len(fields)); i++ { // utime, stime, cutime and cstime
			var ticks int64
			if _, err := fmt.Sscan(string(fields[i]), &ticks); err == nil {
				total += time.Duration(ticks) * tick
			}
		}
	}
	return total
}

// procField returns the value of a "name: value" line in a file of /proc.
func procField(path, name string) string {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// procBytes reads a field that is in kB.
func procBytes(path, name string) (int64, error) {
	var kib int64
	if _, err := fmt.Sscan(procField(path, name), &kib); err != nil {
		return 0, fmt.Errorf("read %s in %s: %w", name, path, err)
	}
	return kib << 10, nil
}
