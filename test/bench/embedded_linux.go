package main

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/fangems/fangems/engine"
)

// solver is fangems with no memo, pinned to so many cores unless that is 0.
func (b *bench) solver(ctx context.Context, in input, cores int, flags ...string) contender {
	return solverOf(ctx, b.program, in, cores, flags...)
}

func solverOf(ctx context.Context, program string, in input, cores int, flags ...string) contender {
	line := append([]string{program, "solve", "--quiet", "--no-cache", fmt.Sprint("--jobs=", cores)}, flags...)
	return func() (usage, error) { return command{line: line, cores: cores}.answer(ctx, in) }
}

// againstPeer races fangems, once for each set of flags, against a peer on one
// core. The peer's usage comes first.
func (b *bench) againstPeer(ctx context.Context, name, peer string, boards func() (input, error), variants ...[]string) ([]usage, error) {
	if peer == "" {
		return nil, fmt.Errorf("%w --%s PATH", errSkipped, name)
	}
	in, err := boards()
	if err != nil {
		return nil, err
	}
	contenders := []contender{func() (usage, error) { return command{line: []string{peer}, cores: 1}.answer(ctx, in) }}
	for _, flags := range variants {
		contenders = append(contenders, b.solver(ctx, in, 1, flags...))
	}
	return race(b.repeats, contenders...)
}

func (b *bench) corpusNamed(name string) func() (input, error) {
	return func() (input, error) { return b.corpus(name) }
}

func (b *bench) levelAgainstTuned(ctx context.Context) error {
	used, err := b.againstPeer(ctx, "tuned", b.tuned, func() (input, error) { return b.level(100_000) }, nil)
	if err != nil {
		return err
	}
	b.add(fasterThanPeer("One core against tuned, level boards", used[1], used[0], 3))
	return nil
}

func (b *bench) judgeAgainstTuned(ctx context.Context) error {
	kernels := []string{"auto"}
	variants := [][]string{nil}
	for _, kernel := range []string{"avx2", "portable"} {
		if slices.Contains(engine.Kernels(), kernel) {
			kernels = append(kernels, kernel)
			variants = append(variants, []string{"--kernel", kernel})
		} else {
			b.note("This machine has no %s kernel.", kernel)
		}
	}
	used, err := b.againstPeer(ctx, "tuned", b.tuned, b.corpusNamed("judge2000"), variants...)
	if err != nil {
		return err
	}
	b.add(fasterThanPeer("One core against tuned, judge2000", used[1], used[0], 3))
	targets := map[string]float64{"avx2": 1.5, "portable": 0.5}
	for i, kernel := range kernels[1:] {
		b.add(fasterThanPeer("The same with --kernel "+kernel, used[i+2], used[0], targets[kernel]))
	}
	return nil
}

func (b *bench) denseAgainstTuned(ctx context.Context) error {
	used, err := b.againstPeer(ctx, "tuned", b.tuned, b.corpusNamed("dense20"), nil)
	if err != nil {
		return err
	}
	b.add(fasterThanPeer("One core against tuned, dense20", used[1], used[0], 3))
	b.add(row{
		what: "Peak memory against tuned, dense20", figure: float64(used[1].peak) / float64(used[0].peak), unit: "×", atMost: 0.5,
		raw: fmt.Sprintf("%.0f MiB against %.0f MiB", mebibytes(used[1].peak), mebibytes(used[0].peak)),
	})
	return nil
}

func (b *bench) againstPublished(ctx context.Context) error {
	used, err := b.againstPeer(ctx, "published", b.published, b.corpusNamed("modest200"), nil)
	if err != nil {
		return err
	}
	b.add(fasterThanPeer("One core against published, modest200", used[1], used[0], 100))
	return nil
}

func (b *bench) twoCores(ctx context.Context) error {
	if runtime.NumCPU() < 2 {
		return fmt.Errorf("%w two cores", errSkipped)
	}
	in, err := b.judge(6000)
	if err != nil {
		return err
	}
	used, err := race(b.repeats, b.solver(ctx, in, 2), b.solver(ctx, in, 1))
	if err != nil {
		return err
	}
	b.add(faster("Two cores against one, "+in.name, used[0], used[1], 1.8))
	return nil
}
