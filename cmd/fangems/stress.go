package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/levels/stress"
	"github.com/fangems/fangems/internal/progress"
)

const (
	// leastShrinking is the time that a test has to shrink, however short the hunt.
	leastShrinking = 20 * time.Second
	// shownStderr is how many lines are shown of what a failing solution wrote there.
	shownStderr = 10
)

type stressCommand struct {
	*app
	search searchFlags

	output         string
	bound, timeout duration
	tests          count
	seed           int64
}

func newStressCommand(a *app) *cobra.Command {
	c := &stressCommand{app: a, bound: duration(time.Minute), timeout: duration(10 * time.Second)}
	cmd := &cobra.Command{
		Use:   "stress [FLAGS] -- COMMAND [ARG...]",
		Short: "Find a small test that a solution fails",
		Long: `Give a solution tests that keep the judge's promises, until it is wrong, crashes
or is too slow. Then shrink that test, write it, and exit with 3.

COMMAND reads a test on standard input and prints its answers. It runs with your
rights and no shell, and its children end with it.`,
		Example: `  fangems stress -o tests/4.in -- ./solution
  fangems stress --for 10m --timeout 2s --seed 7 -- python3 solution.py`,
		DisableFlagsInUseLine: true,
		RunE:                  func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.Var(&c.bound, "for", "start no test after this long; 0 means no limit")
	flags.Var(&c.tests, "tests", "stop after this many tests (default: no limit)")
	flags.Var(&c.timeout, "timeout", "a run that takes longer is too slow; 0 means no limit")
	flags.Int64Var(&c.seed, "seed", 1, "another `N` gives other tests")
	registerOutput(cmd, &c.output, outputUsage)
	commandLineOnly(flags, "timeout") // its variable is for the search of one board
	c.search.register(cmd)
	return cmd
}

func (c *stressCommand) run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return usagef("name the solution to run, as in: fangems stress -- ./solution")
	}
	// The solution is in a process group of its own, which a closing terminal does not reach.
	if !signal.Ignored(syscall.SIGHUP) {
		var stop func()
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP)
		defer stop()
	}
	searches, err := c.search.newPool()
	if err != nil {
		return err
	}
	to, err := c.console().OpenTarget(c.output, filesOf(args))
	if err != nil {
		return err
	}
	defer to.Abort()
	meter := c.startMeter(progress.Options{Unit: "tests", Total: int64(c.tests)})
	defer meter.Stop()

	hunt := stress.Hunt{
		Program:  stress.Program{Args: args, Timeout: time.Duration(c.timeout)},
		Searches: searches, Seed: uint64(c.seed), For: time.Duration(c.bound), Tests: int(c.tests),
		Passed: meter.Add,
	}
	result, err := hunt.Run(ctx)
	if err != nil {
		return err
	}
	if result.Failure == nil {
		meter.Finish(fmt.Sprintf("passed %s, of %s with --seed %d",
			progress.Took(int64(result.Tests), "test", meter.Elapsed()), progress.Count(int64(result.Boards), "board"), c.seed))
		return nil
	}
	meter.Finish(fmt.Sprintf("failed test %d (%s) with --seed %d, after %v; shrinking it",
		result.Tests, result.Family, c.seed, meter.Elapsed().Round(10*time.Millisecond)))

	failure := hunt.Shrink(ctx, result.Failure, max(hunt.For, leastShrinking))
	c.explain(failure)
	if _, err := to.Write(failure.Test.Input()); err != nil {
		return err
	}
	if err := to.Commit(); err != nil {
		return err
	}
	return errIncomplete
}

func (c *stressCommand) explain(failure *stress.Failure) {
	fmt.Fprintf(c.stderr, "fangems: %s: %s\n", failure.Kind, failure.Detail)
	shown := 0
	for line := range strings.Lines(failure.Stderr) {
		if shown++; shown > shownStderr {
			break
		}
		fmt.Fprintf(c.stderr, "  on standard error: %.200q\n", strings.TrimRight(line, "\r\n"))
	}
}

// filesOf lists the files that a command names, so that the output cannot replace one.
func filesOf(command []string) (names []string) {
	program, _ := exec.LookPath(command[0]) // starting it reports the error
	for _, name := range append([]string{program}, command[1:]...) {
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
			names = append(names, name)
		}
	}
	return names
}
