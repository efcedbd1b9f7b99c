package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/boardtest"
)

// hardTurns is the most turns that the rows with huge boards take.
const hardTurns = 3

func (b *bench) dense(boards int) (input, error) {
	return b.generate("dense", boardtest.Dense, b.scaled(boards), 0)
}

// hardHuge draws huge boards, but none with a lone gem, which a few in a hundred have and which needs no search.
func hardHuge(ctx context.Context) (boardtest.Family, error) {
	solver, err := engine.NewSolver(engine.Options{})
	return func(rng *rand.Rand) engine.Board {
		for {
			board := boardtest.Huge(rng)
			if result, _ := solver.Search(ctx, board, 8); result.Outcome != engine.Unsolvable {
				return board
			}
		}
	}, err
}

// hugeBoardOnTwoCores shows how well an idle core helps one search.
func (b *bench) hugeBoardOnTwoCores(ctx context.Context) error {
	if runtime.NumCPU() < 2 {
		return fmt.Errorf("%w two cores", errSkipped)
	}
	huge, err := hardHuge(ctx)
	if err != nil {
		return err
	}
	in, err := b.generate("huge", huge, 1, 0)
	if err != nil {
		return err
	}
	used, err := race(min(b.repeats, hardTurns), b.solver(ctx, in, 2), b.solver(ctx, in, 1))
	if err != nil {
		return err
	}
	b.add(faster("Two cores against one, one huge board", used[0], used[1], 1.6))
	return nil
}

// hugeAmongLevels shows whether the cores stay busy while a hard board holds up the answers.
func (b *bench) hugeAmongLevels(ctx context.Context) error {
	if runtime.NumCPU() < 2 {
		return fmt.Errorf("%w two cores", errSkipped)
	}
	huge, err := hardHuge(ctx)
	if err != nil {
		return err
	}
	apart := b.scaled(25_000) + 1
	drawn := 0
	mixed := func(rng *rand.Rand) engine.Board {
		drawn++
		if drawn%apart == apart/2 {
			return huge(rng)
		}
		return boardtest.Level(rng)
	}
	in, err := b.generate("mixed", mixed, 4*apart, 0)
	if err != nil {
		return err
	}
	used, err := race(1, b.solver(ctx, in, 2, "--memory=4GiB"))
	if err != nil {
		return err
	}
	b.add(row{
		what: "Two cores busy, four huge boards among level ones", unit: "%", atLeast: 90,
		figure: 100 * float64(used[0].cpu) / float64(2*used[0].wall),
		raw:    brief(used[0].cpu) + " of CPU in " + brief(used[0].wall),
	})
	return nil
}

// littleMemory solves hard boards in 32 MiB, against the other build or else this one with all that it wants.
func (b *bench) littleMemory(ctx context.Context) error {
	family, err := hardHuge(ctx)
	if err != nil {
		return err
	}
	huge, err := b.generate("huge", family, b.scaled(3), 0)
	if err != nil {
		return err
	}
	dense, err := b.dense(40)
	if err != nil {
		return err
	}
	for _, in := range []input{huge, dense} {
		against := "the default"
		roomy := b.solver(ctx, in, 1)
		if b.release != "" {
			against = "the release"
			roomy = solverOf(ctx, b.release, in, 1)
		}
		used, err := race(min(b.repeats, hardTurns), b.solver(ctx, in, 1, "--memory=32MiB"), roomy)
		if err != nil {
			return err
		}
		b.add(slower(fmt.Sprintf("Time with --memory 32MiB against %s, %s", against, in.name), used[0], used[1], 1.25))
	}
	return nil
}

// againstRelease races another build of fangems on one core, with each kernel that the machine has.
func (b *bench) againstRelease(ctx context.Context) error {
	if b.release == "" {
		return fmt.Errorf("%w --release PATH", errSkipped)
	}
	family, err := hardHuge(ctx)
	if err != nil {
		return err
	}
	huge := func(boards int) (input, error) { return b.generate("huge", family, boards, 0) }
	for _, set := range []struct {
		draw          func(int) (input, error)
		boards, turns int
		atLeast       float64
	}{
		{b.level, 100_000, b.repeats, 1.25},
		{b.judge, 6000, b.repeats, 1.1},
		{b.dense, 200, hardTurns, 1.3},
		{huge, int(3 * b.scale), 1, 1.3},
	} {
		if set.boards == 0 {
			continue // at a small scale, even one huge board is too much
		}
		in, err := set.draw(set.boards)
		if err != nil {
			return err
		}
		for _, kernel := range engine.Kernels() {
			flag := "--kernel=" + kernel
			used, err := race(min(b.repeats, set.turns), b.solver(ctx, in, 1, flag), solverOf(ctx, b.release, in, 1, flag))
			if err != nil {
				return err
			}
			atLeast := set.atLeast
			if kernel == "portable" {
				atLeast = 1
			}
			b.add(faster(fmt.Sprintf("One core against the release, %s, %s", in.name, kernel), used[0], used[1], atLeast))
		}
	}
	return nil
}
