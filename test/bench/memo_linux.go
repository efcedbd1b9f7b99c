package main

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/store/sqlite"
	"github.com/fangems/fangems/test/kit/boardtest"
)

const rememberAll = "--remember=all"

// withMemo is a program's solve on every core, with the memo in a folder.
func withMemo(ctx context.Context, program string, in input, folder string, flags ...string) contender {
	memo := filepath.Join(folder, "memo.db")
	line := append([]string{program, "solve", "--quiet", "--cache", memo}, flags...)
	return func() (usage, error) {
		used, err := command{line: line}.answer(ctx, in)
		if err == nil {
			_, err = os.Stat(memo) // a solve whose memo fails still answers
		}
		return used, err
	}
}

// withNewMemo is withMemo with an empty memo for each turn.
func (b *bench) withNewMemo(ctx context.Context, program string, in input, flags ...string) contender {
	folder := filepath.Join(b.dir, "cache")
	solve := withMemo(ctx, program, in, folder, flags...)
	return func() (usage, error) {
		defer os.RemoveAll(folder)
		return solve()
	}
}

// coldMemo holds the default against the better of no memo and remembering all.
func (b *bench) coldMemo(ctx context.Context) error {
	level, err := b.level(100_000)
	if err != nil {
		return err
	}
	judge, err := b.judge(20_000)
	if err != nil {
		return err
	}
	for _, in := range []input{level, judge} {
		none := b.solver(ctx, in, 0)
		if err := b.againstTheBetter("cold, "+in.name, b.withNewMemo(ctx, b.program, in), none, b.withNewMemo(ctx, b.program, in, rememberAll)); err != nil {
			return err
		}
		auto := withMemo(ctx, b.program, in, filepath.Join(b.dir, "auto "+in.name))
		all := withMemo(ctx, b.program, in, filepath.Join(b.dir, "all "+in.name), rememberAll)
		if _, err := race(1, auto, all); err != nil { // fills them
			return err
		}
		if err := b.againstTheBetter("warm, "+in.name, auto, none, all); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) againstTheBetter(what string, auto, none, all contender) error {
	used, err := race(b.repeats, auto, none, all)
	if err != nil {
		return err
	}
	better, name := used[1], "--no-cache"
	if used[2].wall < better.wall {
		better, name = used[2], "--remember all"
	}
	b.add(slower(fmt.Sprintf("The default memo, %s, against %s", what, name), used[0], better, 1.25))
	return nil
}

func (b *bench) rememberCostly(ctx context.Context) error {
	in, err := b.level(100_000)
	if err != nil {
		return err
	}
	used, err := race(b.repeats, b.withNewMemo(ctx, b.program, in, "--remember=costly"), b.solver(ctx, in, 0))
	if err != nil {
		return err
	}
	b.add(slower("--remember costly against --no-cache, "+in.name, used[0], used[1], 1.2))
	return nil
}

func (b *bench) memoAgainstRelease(ctx context.Context) error {
	if b.release == "" {
		return fmt.Errorf("%w --release PATH", errSkipped)
	}
	in, err := b.level(100_000)
	if err != nil {
		return err
	}
	used, err := race(b.repeats, b.withNewMemo(ctx, b.program, in, rememberAll), b.withNewMemo(ctx, b.release, in))
	if err != nil {
		return err
	}
	b.add(faster("Cold memo against the release, "+in.name, used[0], used[1], 1.5))

	ours := withMemo(ctx, b.program, in, filepath.Join(b.dir, "our memo"), rememberAll)
	theirs := withMemo(ctx, b.release, in, filepath.Join(b.dir, "their memo"))
	if _, err := race(1, ours, theirs); err != nil { // fills them
		return err
	}
	used, err = race(b.repeats, ours, theirs)
	if err != nil {
		return err
	}
	b.add(faster("The same boards again, all from the memo", used[0], used[1], 2))
	return nil
}

func (b *bench) largeMemo(ctx context.Context) error {
	in, err := b.generate("new level", distinctLevels(), b.scaled(50_000), 0)
	if err != nil {
		return err
	}
	entries := b.scaled(3_000_000)
	original := filepath.Join(b.dir, "large.db")
	defer os.Remove(original)
	if err := fillMemo(ctx, original, entries, b.seed); err != nil {
		return err
	}
	folder := filepath.Join(b.dir, "large")
	var intoLarge, intoEmpty uint64
	solve := countWrites(withMemo(ctx, b.program, in, folder, rememberAll), &intoLarge)
	large := func() (usage, error) {
		defer os.RemoveAll(folder)
		if err := copyToDisk(original, filepath.Join(folder, "memo.db")); err != nil {
			return usage{}, err
		}
		return solve()
	}
	used, err := race(b.repeats, large, countWrites(b.withNewMemo(ctx, b.program, in, rememberAll), &intoEmpty))
	if err != nil {
		return err
	}
	r := slower(fmt.Sprintf("%s into a memo of %s, against an empty one", in.name, humanize.Comma(int64(entries))), used[0], used[1], 1.5)
	r.raw += fmt.Sprintf(", writing %s against %s", humanize.IBytes(intoLarge), humanize.IBytes(intoEmpty))
	b.add(r)
	return nil
}

// fillMemo saves as the import of an export does. To spare the searches, it
// repeats a few real entries under made-up keys, spread as evenly as hashes.
func fillMemo(ctx context.Context, path string, entries int, seed uint64) (err error) {
	solver, err := engine.NewSolver(engine.Options{})
	if err != nil {
		return err
	}
	rng := rand.New(rand.NewPCG(seed, 1))
	group := make([]store.Entry, 4096)
	for i := range group {
		board := boardtest.Level(rng).Canonical().Board
		result, err := solver.Search(ctx, board, 18)
		if err != nil {
			return err
		}
		group[i] = store.Entry{Board: board, Result: result, Engine: engine.Version}
	}
	memo, err := sqlite.Open(ctx, path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, memo.Close()) }()
	step := math.MaxUint64 / uint64(entries)
	for first := 0; first < entries; first += len(group) {
		group = group[:min(len(group), entries-first)]
		for i := range group {
			binary.BigEndian.PutUint64(group[i].Key[:], uint64(first+i)*step)
		}
		if _, err := memo.Save(ctx, group); err != nil {
			return err
		}
	}
	return nil
}

// copyToDisk leaves the run that follows none of the copy to flush.
func copyToDisk(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o750); err != nil {
		return err
	}
	file, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, source)
	return errors.Join(err, file.Sync(), file.Close())
}

// countWrites notes how many bytes a contender's last turn sent to the disk.
func countWrites(c contender, written *uint64) contender {
	return func() (usage, error) {
		var before, after syscall.Rusage
		errBefore := syscall.Getrusage(syscall.RUSAGE_CHILDREN, &before)
		used, err := c()
		errAfter := syscall.Getrusage(syscall.RUSAGE_CHILDREN, &after)
		*written = uint64(after.Oublock-before.Oublock) * 512
		return used, errors.Join(errBefore, err, errAfter)
	}
}
