//go:build linux

package rig

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/fangems/fangems/scheduler"
)

// killEnqueuer times how long the half of a batch that it leaves stays there.
func killEnqueuer(ctx context.Context, t *Trial, _ time.Duration) (time.Duration, error) {
	const name, boards = "abandoned", 4000
	enqueuer, err := t.start("enqueue", "--name", name)
	if err != nil {
		return 0, err
	}
	// One board again and again, so that it takes no work from the trial's batch.
	text := JudgeText(slices.Repeat(t.Boards[:1], boards))
	if _, err := enqueuer.Stdin.Write(text[:len(text)/2]); err != nil {
		return 0, err
	}
	var partial scheduler.Batch // the zero Batch while there is none
	refresh := func() bool {
		status, err := t.Program.Status(ctx)
		partial = scheduler.Batch{}
		if i := slices.IndexFunc(status.Batches, func(b scheduler.Batch) bool { return b.Name == name }); i >= 0 {
			partial = status.Batches[i]
		}
		return err == nil
	}
	if err := Until(ctx, "part of the batch is stored", func() bool { return refresh() && partial.Total > 0 }); err != nil {
		return 0, err
	}
	enqueuer.Kill()
	start := time.Now()
	collector, err := t.start("collect", partial.ID)
	if err != nil {
		return 0, err
	}
	refresh()
	if partial.ID != "" && partial.State != scheduler.Loading {
		return 0, fmt.Errorf("the partial batch is %s", partial.State)
	}
	if err := collector.Expect(ctx, 1); err != nil {
		return 0, err
	}
	if printed := enqueuer.Stdout.String() + collector.Stdout.String(); printed != "" {
		return 0, fmt.Errorf("the partial batch gave output: %.40q", printed)
	}
	// The batch is ended a moment before it is deleted, and the collector may see that.
	err = Until(ctx, "the partial batch is deleted", func() bool { return refresh() && partial.ID == "" })
	return time.Since(start), err
}

// killCollector kills the trial's own collector, and one whose file must appear whole.
func killCollector(ctx context.Context, t *Trial, _ time.Duration) (time.Duration, error) {
	if err := t.spoilOutput(ctx, kill); err != nil {
		return 0, err
	}
	t.collector.Kill()
	if err := t.check(); err != nil {
		return 0, err
	}
	if err := t.startCollector(); err != nil {
		return 0, err
	}
	return t.recovery(ctx, nil)
}

// starveCollector makes a collector's next write to its file fail.
func starveCollector(ctx context.Context, t *Trial, _ time.Duration) (time.Duration, error) {
	err := t.spoilOutput(ctx, func(ctx context.Context, p *Process) error {
		if err := unix.Prlimit(p.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 1, Max: 1}, nil); err != nil {
			return err
		}
		return p.Expect(ctx, 1, "answers.out")
	})
	if err != nil {
		return 0, err
	}
	return t.recovery(ctx, nil)
}

// spoilOutput stops a collect -o that has written part of its answers, and
// checks that its folder is as it was.
func (t *Trial) spoilOutput(ctx context.Context, stop stopper) error {
	const older = "an older file\n"
	dir, err := os.MkdirTemp(t.Dir, "output")
	if err != nil {
		return err
	}
	path := filepath.Join(dir, "answers.out")
	if err := os.WriteFile(path, []byte(older), 0o600); err != nil {
		return err
	}
	collector, err := t.start("collect", "-o", path, t.batch)
	if err != nil {
		return err
	}
	if err := Until(ctx, "the collector has written something", func() bool { return collector.writesIn(dir) }); err != nil {
		return err
	}
	if err := stop(ctx, collector); err != nil {
		return err
	}
	entries, listErr := os.ReadDir(dir)
	text, readErr := os.ReadFile(path)
	if len(entries) != 1 || string(text) != older {
		return errors.Join(fmt.Errorf("the collector left %v, and %.40q in the older file", entries, text), listErr, readErr)
	}
	return nil
}

// writesIn reports whether the process has a file open in a folder, with something in it.
func (p *Process) writesIn(dir string) bool {
	open, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", p.PID()))
	return slices.ContainsFunc(open, func(link string) bool {
		target, _ := os.Readlink(link)
		info, err := os.Stat(link)
		return err == nil && strings.Contains(target, filepath.Base(dir)+"/") && info.Size() > 0
	})
}
