package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/clustertest"
)

func (b *bench) behindAMillion(ctx context.Context) error {
	large, err := b.level(1_000_000)
	if err != nil {
		return err
	}
	small := func(series uint64) (input, error) { return b.generate("judge", boardtest.Judge, 20, series) }
	return b.behind(ctx, large, small, func(what string, busy, idle usage) row {
		return row{what: what, figure: busy.wall.Seconds(), unit: " s", atMost: 2, raw: "alone they take " + brief(idle.wall)}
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

// submitBehindMany times the submitting of one board with no worker up, as unfinished batches pile up.
func (b *bench) submitBehindMany(ctx context.Context) error {
	const sample = 100
	boards := boardtest.Boards(distinctLevels(), max(b.scaled(2000), 2*sample), b.seed)
	return b.install(ctx, func(c *installation) error {
		cluster, err := scheduler.Open(ctx, scheduler.Config{Redis: c.redis.URL(), Postgres: c.database})
		if err != nil {
			return err
		}
		defer cluster.Close()
		times := make([]time.Duration, len(boards))
		for i, board := range boards {
			start := time.Now()
			if _, err := cluster.Submit(ctx, clustertest.Cases(board), scheduler.SubmitOptions{}); err != nil {
				return err
			}
			times[i] = time.Since(start)
		}
		median := func(some []time.Duration) usage { return usage{wall: slices.Sorted(slices.Values(some))[sample/2]} }
		what := fmt.Sprintf("Submitting behind %d unfinished batches with no worker, against none", len(boards)-sample)
		b.add(slower(what, median(times[len(times)-sample:]), median(times[:sample]), 1.5))
		return nil
	})
}
