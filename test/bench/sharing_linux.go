package main

import (
	"context"
	"fmt"

	"github.com/fangems/fangems/test/kit/boardtest"
)

func (b *bench) behindAMillion(ctx context.Context) error {
	large, err := b.level(1_000_000)
	if err != nil {
		return err
	}
	small := func(series uint64) (input, error) { return b.generate("judge", boardtest.Judge, 20, series) }
	return b.behind(ctx, large, small, func(what string, busy, idle usage) row {
		return row{what: what, figure: busy.wall.Seconds(), unit: " s", atMost: 1, raw: "alone they take " + brief(idle.wall)}
	})
}

func (b *bench) behindSlowBoards(ctx context.Context) error {
	slow, err := b.dense(1500)
	if err != nil {
		return err
	}
	easy := func(series uint64) (input, error) {
		return b.generate("level", boardtest.Level, b.scaled(20_000), series)
	}
	return b.behind(ctx, slow, easy, func(what string, busy, idle usage) row {
		return slower(what+", one slot, against alone", busy, idle, 4)
	}, "--jobs=1")
}

// behind times batches while a long one runs, and others like them once it is
// cancelled. Each series is new boards, so that the memo cannot answer.
func (b *bench) behind(ctx context.Context, long input, draw func(series uint64) (input, error),
	describe func(what string, busy, idle usage) row, workerFlags ...string,
) error {
	turns := min(b.repeats, clusterTurns)
	var inputs []input
	for series := range uint64(2 * turns) {
		in, err := draw(1 + series)
		if err == nil {
			_, err = b.solver(ctx, in, 0)() // for the answers
		}
		if err != nil {
			return err
		}
		inputs = append(inputs, in)
	}
	what := fmt.Sprintf("%s behind %s", inputs[0].name, long.name)
	return b.install(ctx, func(c *installation) error {
		solveNext := func() (usage, error) {
			in := inputs[0]
			inputs = inputs[1:]
			return c.command("solve", "--cluster").answer(ctx, in)
		}
		batch, _, err := c.enqueue(ctx, long)
		if err != nil {
			return err
		}
		if err := c.startWorkers(ctx, 1, c.program, append([]string{"worker"}, workerFlags...)...); err != nil {
			return err
		}
		busy, err := race(turns, solveNext)
		if err != nil {
			return err
		}
		status, err := c.program.Batch(ctx, batch)
		if err != nil {
			return err
		}
		if status.Finished == status.Total {
			b.note("Skipped %q: the long batch ended too soon. Raise --scale.", what)
			return nil
		}
		if _, err := c.program.Output(ctx, "cancel", batch); err != nil {
			return err
		}
		idle, err := race(turns, solveNext)
		if err == nil {
			b.add(describe(what, busy[0], idle[0]))
		}
		return err
	})
}
