package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/fangems/fangems/test/kit/boardtest"
)

// clusterTurns caps the repeats of rows that need a new installation for each.
const clusterTurns = 3

const singly = "--pack=1"

// coldPasses is a contender that keeps what each of its passes cost.
func (b *bench) coldPasses(ctx context.Context, in input, passages *[]passage, flags ...string) contender {
	return func() (usage, error) {
		p, err := b.coldPass(ctx, in, flags...)
		*passages = append(*passages, p)
		return usage{wall: p.wall, cpu: p.postgres}, err
	}
}

func (b *bench) clusterAgainstEmbedded(ctx context.Context) error {
	in, err := b.judge(12_000)
	if err != nil {
		return err
	}
	var packed, single, costly []passage
	used, err := race(min(b.repeats, clusterTurns), b.solver(ctx, in, 0),
		b.coldPasses(ctx, in, &packed), b.coldPasses(ctx, in, &single, singly), b.coldPasses(ctx, in, &costly, "--remember=costly"))
	if err != nil {
		return err
	}
	b.add(slower("Cluster against embedded, "+in.name, used[1], used[0], 1.6))
	b.add(slower("The same with --pack 1", used[2], used[0], 5))
	b.add(slower("Postgres CPU for them, --remember costly against all", usage{wall: used[3].cpu}, usage{wall: used[1].cpu}, 0.5))
	b.addCost("no flags", in, used[0], packed...)
	b.addCost("--pack 1", in, used[0], single...)
	b.addCost("--remember costly", in, used[0], costly...)
	return nil
}

// clusterAgainstRelease races solve --cluster with another build's, each on installations of its own.
func (b *bench) clusterAgainstRelease(ctx context.Context) error {
	if b.release == "" {
		return fmt.Errorf("%w --release PATH", errSkipped)
	}
	level, errLevel := b.level(100_000)
	judge, errJudge := b.judge(12_000)
	if err := errors.Join(errLevel, errJudge); err != nil {
		return err
	}
	solve := func(program string, in input, flags ...string) contender {
		return func() (used usage, err error) {
			err = b.installWith(ctx, program, func(c *installation) (err error) {
				err = c.startWorkers(ctx, 1, c.program, "worker")
				if err == nil {
					used, err = c.command(append([]string{"solve", "--cluster"}, flags...)...).answer(ctx, in)
				}
				return err
			})
			return used, err
		}
	}
	used, err := race(min(b.repeats, clusterTurns), solve(b.program, level), solve(b.release, level),
		solve(b.program, judge), solve(b.release, judge), solve(b.program, judge, singly), solve(b.release, judge, singly))
	if err != nil {
		return err
	}
	b.add(faster("solve --cluster against the release, "+level.name, used[0], used[1], 1))
	b.add(faster("The same, "+judge.name, used[2], used[3], 1))
	b.add(slower("Its time with --pack 1, against the release's", used[4], used[5], 1.3))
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
	unpacked, err := b.coldPass(ctx, few, singly)
	if err != nil {
		return err
	}
	b.addCost("--pack 1", few, embedded[0], unpacked)
	var costly []passage
	small, err := race(min(b.repeats, clusterTurns), b.coldPasses(ctx, tenth, new([]passage)), b.coldPasses(ctx, tenth, &costly, "--remember=costly"))
	if err != nil {
		return err
	}
	b.addCost("--remember costly", tenth, embedded[1], costly...)
	return b.install(ctx, func(c *installation) error { return b.millionTwice(ctx, c, whole, embedded[2], tenth, small[0]) })
}

// millionTwice sends the whole input through an installation, cold and then from the memo.
func (b *bench) millionTwice(ctx context.Context, c *installation, whole input, embedded usage, tenth input, small usage) error {
	if err := c.startWorkers(ctx, 1, c.program, "worker"); err != nil {
		return err
	}
	cold, err := c.pass(ctx, whole)
	if err != nil {
		return err
	}
	redisPeak, err := procBytes(fmt.Sprintf("/proc/%d/status", c.redis.PID()), "VmHWM")
	if err != nil {
		return err
	}
	warm, err := c.pass(ctx, whole)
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

	b.add(rates(whole.name+", against empty asynq tasks", perSecond(whole.boards, cold.wall), tasks, 3))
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
	b.addCost("no flags", whole, embedded, cold)
	b.addCost("all from the memo", whole, embedded, warm)
	return nil
}

// longPack gives two workers one task, which only a hand-back lets them share.
func (b *bench) longPack(ctx context.Context) error {
	in, err := b.generate("dense", boardtest.Dense, b.scaled(100), 0)
	if err != nil {
		return err
	}
	if _, err := b.solver(ctx, in, 0)(); err != nil { // for the answers
		return err
	}
	withWorkers := func(n int) contender {
		return func() (used usage, err error) {
			err = b.install(ctx, func(c *installation) error {
				if err := c.startWorkers(ctx, n, c.program, "worker", "--jobs=1"); err != nil {
					return err
				}
				p, err := c.pass(ctx, in, "--pack=256")
				used.wall = p.wall
				return err
			})
			return used, err
		}
	}
	used, err := race(1, withWorkers(2), withWorkers(1))
	if err != nil {
		return err
	}
	b.add(faster("Two workers against one, one pack of "+in.name, used[0], used[1], 1.5))
	return nil
}

func perSecond(n int, elapsed time.Duration) float64 { return float64(n) / elapsed.Seconds() }
