//go:build linux

package rig

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/hibiken/asynq"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/wire"
	"github.com/fangems/fangems/test/kit/boardtest"
)

type stopper func(context.Context, *Process) error

func kill(_ context.Context, p *Process) error {
	p.Kill()
	return nil
}

func freeze(_ context.Context, p *Process) error {
	p.Signal(syscall.SIGSTOP)
	return nil
}

func stopWith(signal syscall.Signal) stopper {
	return func(ctx context.Context, p *Process) error {
		p.Signal(signal)
		return p.Expect(ctx, 0)
	}
}

// stopWorker has the others recover alone. Only then does the victim wake, with
// jobs and perhaps a lease that are no longer its own, or get replaced.
func stopWorker(dispatching bool, stop stopper) injection {
	return func(ctx context.Context, t *Trial, _ time.Duration) (time.Duration, error) {
		victim, err := t.dispatcher(ctx, nil)
		if err != nil {
			return 0, err
		}
		if !dispatching {
			victim = t.workers[(slices.Index(t.workers, victim)+1)%len(t.workers)]
		}
		start := time.Now()
		if err := stop(ctx, victim); err != nil {
			return 0, err
		}
		if _, err := t.recovery(ctx, victim); err != nil {
			return 0, err
		}
		took := time.Since(start)
		victim.Signal(syscall.SIGCONT)
		return took, t.replaceWorkers(ctx)
	}
}

// restart times the recovery from the start of new workers.
func (t *Trial) restart(ctx context.Context) (time.Duration, error) {
	start := time.Now()
	if err := t.replaceWorkers(ctx); err != nil {
		return 0, err
	}
	_, err := t.recovery(ctx, nil)
	return time.Since(start), err
}

func killAllWorkers(ctx context.Context, t *Trial, _ time.Duration) (time.Duration, error) {
	for _, w := range t.workers {
		w.Kill()
	}
	return t.restart(ctx)
}

// upgradeSchema shows the workers a newer schema. Taking it back stands in for
// installing the newer program.
func upgradeSchema(ctx context.Context, t *Trial, _ time.Duration) (time.Duration, error) {
	t.collector.Signal(syscall.SIGSTOP) // It is no part of this fault.
	if _, err := t.postgres.Exec(ctx, "INSERT INTO fangems_schema (version_id, is_applied) VALUES (999, true)"); err != nil {
		return 0, err
	}
	for _, w := range t.workers {
		if err := w.Expect(ctx, 1, "version 999", "upgrade fangems"); err != nil {
			return 0, err
		}
	}
	if _, err := t.postgres.Exec(ctx, "DELETE FROM fangems_schema WHERE version_id = 999"); err != nil {
		return 0, err
	}
	t.collector.Signal(syscall.SIGCONT)
	return t.restart(ctx)
}

// upgradeTasks offers a task of a newer format, which turns one worker away.
func upgradeTasks(ctx context.Context, t *Trial, _ time.Duration) (time.Duration, error) {
	newer := []byte{wire.TaskVersion + 1}
	newer = binary.BigEndian.AppendUint32(newer, crc32.ChecksumIEEE(newer))
	_, err := asynq.NewClientFromRedisClient(t.redis).EnqueueContext(ctx, asynq.NewTask("fangems:solve:v99", newer),
		asynq.Queue(t.queue+"-urgent"), asynq.TaskID(fmt.Sprintf("1@%d", time.Now().UnixMicro())), asynq.MaxRetry(0))
	if err != nil {
		return 0, err
	}
	if err := Until(ctx, "a worker exits", func() bool { return slices.ContainsFunc(t.workers, (*Process).Exited) }); err != nil {
		return 0, err
	}
	if err := t.workers[slices.IndexFunc(t.workers, (*Process).Exited)].Expect(ctx, 1, "upgrade"); err != nil {
		return 0, err
	}
	return t.restart(ctx)
}

// awaitGivingUp submits the hard board as a batch of its own, and times how long it
// takes to be given up for a reason. It calls meanwhile as it waits.
func (t *Trial) awaitGivingUp(ctx context.Context, reason string, meanwhile func() error, flags ...string) (time.Duration, error) {
	path := filepath.Join(t.Dir, "hard.in")
	if err := os.WriteFile(path, JudgeText([]engine.Board{boardtest.Endless()}), 0o600); err != nil {
		return 0, err
	}
	start := time.Now()
	solver, err := t.start(append([]string{"solve", "--cluster", "--max-moves", "0", path}, flags...)...)
	if err != nil {
		return 0, err
	}
	var failure error
	err = Until(ctx, "the board is given up", func() bool {
		failure = meanwhile()
		return failure != nil || solver.Exited()
	})
	if err := errors.Join(err, failure); err != nil {
		return 0, err
	}
	if got := solver.Stdout.String(); got != "gave-up\n" {
		return 0, fmt.Errorf("the hard board's answer is %q:\n%s", got, &solver.Stderr)
	}
	return time.Since(start), solver.Expect(ctx, 3, reason)
}

func exceedTimeout(ctx context.Context, t *Trial, _ time.Duration) (time.Duration, error) {
	return t.awaitGivingUp(ctx, "out of time", func() error { return nil }, "--timeout", "100ms")
}

// killOnHardBoard kills each worker once it is well into the hard board, as the
// kernel would on a machine with less memory than --memory claims.
func killOnHardBoard(ctx context.Context, t *Trial, _ time.Duration) (time.Duration, error) {
	return t.awaitGivingUp(ctx, "its worker died", func() error {
		var pid int
		err := t.postgres.QueryRow(ctx, `
			SELECT coalesce(min(pid), 0) FROM tasks t JOIN workers w ON w.id = t.runner JOIN batches b ON b.id = t.batch
			WHERE b.max_moves = 0 AND t.since < now() - interval '0.3 seconds'
				AND (cardinality(blamed) < 2 OR NOT EXISTS (SELECT FROM tasks WHERE runner = w.id AND id <> t.id))`).Scan(&pid)
		i := slices.IndexFunc(t.workers, func(w *Process) bool { return w.PID() == pid })
		if err != nil || i < 0 {
			return err
		}
		t.workers[i].Kill()
		return t.replaceWorkers(ctx)
	})
}
