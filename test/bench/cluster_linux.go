package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/rig"
)

const (
	packed = 256
	// clusterTurns caps the repeats of rows that need a new installation for each.
	clusterTurns = 3
)

func (b *bench) clusterAgainstEmbedded(ctx context.Context) error {
	in, err := b.judge(12_000)
	if err != nil {
		return err
	}
	passages := map[int][]passage{}
	cluster := func(pack int) contender {
		return func() (usage, error) {
			p, err := b.coldPass(ctx, in, pack)
			passages[pack] = append(passages[pack], p)
			return usage{wall: p.wall}, err
		}
	}
	used, err := race(min(b.repeats, clusterTurns), b.solver(ctx, in, 0), cluster(1), cluster(packed))
	if err != nil {
		return err
	}
	b.add(slower("Cluster against embedded, "+in.name, used[1], used[0], 2.5))
	b.add(slower("The same with --pack 256", used[2], used[0], 1.4))
	b.addCost("a task per case", in, used[0], passages[1]...)
	b.addCost("--pack 256", in, used[0], passages[packed]...)
	return nil
}

func (b *bench) million(ctx context.Context) error {
	few, errFew := b.level(20_000)
	tenth, errTenth := b.level(100_000)
	whole, errWhole := b.level(1_000_000)
	if err := errors.Join(errFew, errTenth, errWhole); err != nil {
		return err
	}
	embedded, err := race(1, b.solver(ctx, few, 0), b.solver(ctx, tenth, 0), b.solver(ctx, whole, 0))
	if err != nil {
		return err
	}
	unpacked, err := b.coldPass(ctx, few, 1)
	if err != nil {
		return err
	}
	b.addCost("a task per case", few, embedded[0], unpacked)
	small, err := race(min(b.repeats, clusterTurns), func() (usage, error) {
		p, err := b.coldPass(ctx, tenth, packed)
		return usage{wall: p.wall}, err
	})
	if err != nil {
		return err
	}
	return b.install(ctx, func(c *installation) error { return b.millionTwice(ctx, c, whole, embedded[2], tenth, small[0]) })
}

// millionTwice sends the whole input through an installation, cold and then from the memo.
func (b *bench) millionTwice(ctx context.Context, c *installation, whole input, embedded usage, tenth input, small usage) error {
	if err := c.startWorkers(ctx, 1, c.program, "worker"); err != nil {
		return err
	}
	cold, err := c.pass(ctx, whole, packed)
	if err != nil {
		return err
	}
	redisPeak, err := procBytes(fmt.Sprintf("/proc/%d/status", c.redis.PID()), "VmHWM")
	if err != nil {
		return err
	}
	warm, err := c.pass(ctx, whole, packed)
	if err != nil {
		return err
	}
	c.workers[0].Kill() // the bare rates have the machine to themselves
	lookups, err := bareLookups(ctx, c.database)
	if err != nil {
		return err
	}
	tasks, err := emptyTasks(ctx, c.redis.Addr(), max(b.scaled(50_000), 1000))
	if err != nil {
		return err
	}

	b.add(rates(whole.name+", --pack 256, against empty asynq tasks", perSecond(whole.boards, cold.wall), tasks, 3))
	b.add(rates("The same from the memo, against bare look-ups", perSecond(whole.boards, warm.wall), lookups, 0.25))
	b.add(slower("Ten times as many as "+tenth.name, usage{wall: cold.wall}, small, 12))
	for _, part := range []struct {
		name string
		peak int64
	}{
		{"the enqueuer", max(cold.enqueuer.peak, warm.enqueuer.peak)},
		{"the collector", max(cold.collector.peak, warm.collector.peak)},
		{"Redis", redisPeak},
	} {
		b.add(row{what: "Peak memory of " + part.name, figure: mebibytes(part.peak), unit: " MiB", atMost: 256, raw: "on " + whole.name})
	}
	b.addCost("--pack 256", whole, embedded, cold)
	b.addCost("all from the memo", whole, embedded, warm)
	return nil
}

func (b *bench) manyWorkers(ctx context.Context) error {
	const boardsEach = 500
	many := b.workers
	self, err := os.Executable()
	if err != nil {
		return err
	}
	rate := map[int]float64{}
	for _, n := range []int{1, many} {
		in, err := b.generate("distinct level", distinctLevels(), n*b.scaled(boardsEach), 0)
		if err != nil {
			return err
		}
		embedded, err := b.solver(ctx, in, 0)()
		if err != nil {
			return err
		}
		err = b.install(ctx, func(c *installation) error {
			if err := c.startWorkers(ctx, n, rig.Program{Path: self, Env: c.program.Env}, waitingWorkerCommand); err != nil {
				return err
			}
			p, err := c.pass(ctx, in, 1)
			rate[n] = perSecond(in.boards, p.wall)
			if err == nil && n == many {
				b.addCost(fmt.Sprint(many, " waiting workers"), in, embedded, p)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	b.add(row{
		what:   fmt.Sprintf("Efficiency of %d workers, with 20 ms searches", many),
		figure: 100 * rate[many] / (float64(many) * rate[1]), unit: "%", atLeast: 90,
		raw: fmt.Sprintf("%.0f/s against %.1f/s for one", rate[many], rate[1]),
	})
	return nil
}

func (b *bench) behindAMillion(ctx context.Context) error {
	huge, err := b.level(1_000_000)
	if err != nil {
		return err
	}
	for _, pack := range []int{1, packed} {
		if err := b.install(ctx, func(c *installation) error { return b.behind(ctx, c, huge, pack) }); err != nil {
			return err
		}
	}
	return nil
}

// behind times small batches while a huge one runs, and again once it is cancelled.
func (b *bench) behind(ctx context.Context, c *installation, huge input, pack int) error {
	series := uint64(0)
	small := func() (usage, error) {
		series++ // new boards, so that the memo cannot answer
		in, err := b.generate("judge", boardtest.Judge, 20, series)
		if err == nil {
			_, err = b.solver(ctx, in, 0)()
		}
		if err != nil {
			return usage{}, err
		}
		return c.command("solve", "--cluster").answer(ctx, in)
	}
	batch, _, err := c.enqueue(ctx, huge, pack)
	if err != nil {
		return err
	}
	if err := c.startWorkers(ctx, 1, c.program, "worker"); err != nil {
		return err
	}
	busy, err := race(b.repeats, small)
	if err != nil {
		return err
	}
	status, err := c.program.Batch(ctx, batch)
	if err != nil {
		return err
	}
	what := fmt.Sprintf("20 boards behind %s, --pack %d", huge.name, pack)
	if status.Finished == status.Total {
		b.note("Skipped %q: the large batch ended too soon. Raise --scale.", what)
		return nil
	}
	if _, err := c.program.Output(ctx, "cancel", batch); err != nil {
		return err
	}
	idle, err := race(b.repeats, small)
	if err != nil {
		return err
	}
	b.add(row{what: what, figure: busy[0].wall.Seconds(), unit: " s", atMost: 1, raw: "alone they take " + brief(idle[0].wall)})
	return nil
}

// longPack gives two workers one task, which only a hand-back lets them share.
func (b *bench) longPack(ctx context.Context) error {
	in, err := b.generate("dense", boardtest.Dense, b.scaled(100), 0)
	if err != nil {
		return err
	}
	var p passage
	used, err := race(1, b.solver(ctx, in, 1), func() (usage, error) {
		err := b.install(ctx, func(c *installation) (err error) {
			err = c.startWorkers(ctx, 2, c.program, "worker", "--jobs=1")
			if err == nil {
				p, err = c.pass(ctx, in, packed)
			}
			return err
		})
		return usage{wall: p.wall}, err
	})
	if err != nil {
		return err
	}
	b.add(faster("Two workers against one core, one pack of "+in.name, used[1], used[0], 1.5))
	return nil
}

func perSecond(n int, elapsed time.Duration) float64 { return float64(n) / elapsed.Seconds() }
