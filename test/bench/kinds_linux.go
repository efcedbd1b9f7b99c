package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/boardtest"
)

// onPinnedWorkers runs a command on a new installation, whose workers have one slot
// and one core each. Its CPU is that of every process, the servers included.
func (b *bench) onPinnedWorkers(ctx context.Context, workers int, in input, args ...string) contender {
	return func() (used usage, err error) {
		err = b.install(ctx, func(c *installation) error {
			if err := c.startPinnedWorkers(ctx, workers); err != nil {
				return err
			}
			before := c.cpu()
			used, err = c.command(slices.Concat(args, []string{"--cluster"})...).answer(ctx, in)
			used.cpu += c.cpu() - before
			return err
		})
		return used, err
	}
}

func (c *installation) startPinnedWorkers(ctx context.Context, n int) error {
	var allowed unix.CPUSet
	taskset, err := exec.LookPath("taskset")
	if err != nil || runtime.NumCPU() < n || unix.SchedGetaffinity(0, &allowed) != nil {
		return fmt.Errorf("%w taskset and %d cores", errSkipped, n)
	}
	pinned := c.program
	pinned.Path = taskset
	for core := 0; len(c.workers) < n; core++ {
		if !allowed.IsSet(core) {
			continue
		}
		if err := c.startWorkers(ctx, 1, pinned, "-c", strconv.Itoa(core), c.program.Path, "worker", "--jobs=1"); err != nil {
			return err
		}
	}
	return nil
}

// cpu is what the servers and the workers have used so far.
func (c *installation) cpu() time.Duration {
	pids := append(c.postgres.PIDs(), c.redis.PID())
	for _, w := range c.workers {
		pids = append(pids, w.PID())
	}
	return cpuSoFar(pids...)
}

// addScaling races two workers, one, and one process on one core, which must all write the same.
// It returns the usage of the first and of the last.
func (b *bench) addScaling(ctx context.Context, what string, atLeast float64, in input, args ...string) (cluster, here usage, err error) {
	oneProcess := func() (usage, error) {
		return command{line: slices.Concat([]string{b.program, "--quiet"}, args), env: []string{"FANGEMS_NO_CACHE=1"}, cores: 1}.answer(ctx, in)
	}
	used, err := race(min(b.repeats, hardTurns), oneProcess, b.onPinnedWorkers(ctx, 2, in, args...), b.onPinnedWorkers(ctx, 1, in, args...))
	if err != nil {
		return usage{}, usage{}, err
	}
	b.add(faster("Two workers against one, "+what, used[1], used[2], atLeast))
	return used[1], used[0], nil
}

// middling draws judge boards with so many positions that analysing each takes some milliseconds.
func middling(ctx context.Context) boardtest.Family {
	const fewest, most = 5000, 40_000
	solver, _ := engine.NewSolver(engine.Options{}) // the default kernel is always there
	return func(rng *rand.Rand) engine.Board {
		for {
			board := boardtest.Judge(rng)
			positions := 0
			_ = solver.Explore(ctx, board, most, func(x *engine.Exploration) { positions = x.Positions() }) // which leaves 0 if it fails
			if positions >= fewest || ctx.Err() != nil {
				return board
			}
		}
	}
}

func (b *bench) otherKinds(ctx context.Context) error {
	boards, err := b.generate("middling", middling(ctx), b.scaled(2000), 0)
	if err != nil {
		return err
	}
	for _, work := range []struct {
		what string
		in   input
		args []string
	}{
		{"analyze of " + boards.name, boards, []string{"analyze"}},
		{
			"generate --hardest --count 8", input{name: "the set", want: new(digest)},
			[]string{"generate", "--hardest", "--count=8", "--max-moves=0", "--effort=" + strconv.Itoa(b.scaled(20_000))},
		},
	} {
		cluster, here, err := b.addScaling(ctx, work.what, 1.7, work.in, work.args...)
		if err != nil {
			return err
		}
		b.add(slower("Its CPU, against one process", usage{wall: cluster.cpu}, usage{wall: here.cpu}, 1.3))
	}
	return nil
}

// splitSearch takes the first huge board that one core cannot finish in 10 s, but can in a minute.
func (b *bench) splitSearch(ctx context.Context) error {
	const limit = "--max-moves=21"
	for series := uint64(1); ctx.Err() == nil; series++ {
		in, err := b.generate("huge", boardtest.Huge, 1, series)
		if err != nil {
			return err
		}
		used, err := b.solver(ctx, in, 1, limit, "--timeout=1m")()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 3 || err == nil && used.wall < 10*time.Second {
			continue
		}
		if err == nil {
			_, _, err = b.addScaling(ctx, "one huge board with "+limit, 1.5, in, "solve", limit)
		}
		return err
	}
	return ctx.Err()
}

// memoryOfOtherKinds measures commands that both submit and collect.
func (b *bench) memoryOfOtherKinds(ctx context.Context) error {
	few, errFew := b.level(30_000)
	many, errMany := b.level(300_000)
	if err := errors.Join(errFew, errMany); err != nil {
		return err
	}
	return b.install(ctx, func(c *installation) error {
		if err := c.startWorkers(ctx, 1, c.program, "worker"); err != nil {
			return err
		}
		for _, args := range []func(input) []string{
			func(in input) []string { return []string{"analyze", "--fields=case,solutions", in.path} },
			func(in input) []string {
				return []string{"generate", "--size=6x6", "--sort", "--count=" + strconv.Itoa(in.boards)}
			},
		} {
			small, errSmall := c.command(append(args(few), "--cluster")...).measure(ctx, "", io.Discard)
			large, errLarge := c.command(append(args(many), "--cluster")...).measure(ctx, "", io.Discard)
			if err := errors.Join(errSmall, errLarge); err != nil {
				return err
			}
			b.add(row{
				what: "Peak memory of " + args(few)[0] + " --cluster, at ten times " + few.name, unit: "×", atMost: 1.25,
				figure: float64(large.peak) / float64(small.peak), raw: fmt.Sprintf("%.0f MiB against %.0f", mebibytes(large.peak), mebibytes(small.peak)),
			})
		}
		return nil
	})
}
