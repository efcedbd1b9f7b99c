//go:build linux

package rig

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/queue"
	"github.com/fangems/fangems/test/kit/testserver"
)

// Pace is added to each reply of Redis during a trial. A worker asks for one
// task at a time, so a batch lasts for minutes while the machine mostly idles.
const Pace = 50 * time.Millisecond

// A Trial is a cluster at work on one batch, at which faults are thrown. The
// workers and the collector reach the servers through links. One goroutine at
// a time may use it.
type Trial struct {
	Program Program // for short commands
	Subject Program // for the workers and the collector
	Dir     string  // an empty folder

	Redis    *testserver.Redis
	Postgres *testserver.Postgres // with a DiskSize

	Boards  []engine.Board
	Pack    string // as --pack takes it
	Workers int    // at least 2
	Jobs    int    // of each worker

	// Processes are all that have been started, for their logs.
	Processes []*Process

	redisLink, postgresLink *Link
	workers                 []*Process
	collector               *Process
	batch, want             string
	known                   map[int64]wire.Task // at the last survey, by ID

	// These bypass the links.
	redis    *redis.Client
	postgres *pgxpool.Pool
	queue    *queue.Queue
}

// Load enqueues the boards. The caller closes the trial, even after an error.
func (t *Trial) Load(ctx context.Context) error {
	t.Program = t.Program.Using(t.Redis.URL(), t.Postgres.URL())
	if _, err := t.Program.Output(ctx, "migrate"); err != nil {
		return err
	}
	if err := t.connect(ctx); err != nil {
		return err
	}
	var err error
	input := filepath.Join(t.Dir, "boards.in")
	t.want, err = t.Program.Reference(ctx, input, t.Boards)
	if err != nil {
		return err
	}
	t.batch, err = t.Program.Enqueue(ctx, "--pack", t.Pack, input)
	return err
}

// Start returns once the answers have begun to come.
func (t *Trial) Start(ctx context.Context) error {
	if err := t.startCollector(); err != nil {
		return err
	}
	t.workers = make([]*Process, t.Workers)
	if err := t.replaceWorkers(ctx); err != nil {
		return err
	}
	_, err := t.recovery(ctx, nil)
	return err
}

func (t *Trial) connect(ctx context.Context) (err error) {
	t.redisLink, err = NewLink(t.Redis.URL())
	if err != nil {
		return err
	}
	t.postgresLink, err = NewLink(t.Postgres.URL())
	if err != nil {
		return err
	}
	t.redisLink.Delay(Pace)
	t.Subject = t.Subject.Using(t.redisLink.URL, t.postgresLink.URL)

	t.redis = redis.NewClient(&redis.Options{Addr: t.Redis.Addr()})
	t.postgres, err = pgxpool.New(ctx, t.Postgres.URL())
	if err != nil {
		return err
	}
	var installation string
	if err := t.postgres.QueryRow(ctx, "SELECT id FROM installation").Scan(&installation); err != nil {
		return err
	}
	options, err := queue.ParseURL(t.Redis.URL() + "?max_retries=3")
	t.queue = queue.New(options, installation, slog.New(slog.DiscardHandler))
	return err
}

func (t *Trial) start(args ...string) (*Process, error) {
	p, err := t.Subject.Start(args...)
	if err == nil {
		t.Processes = append(t.Processes, p)
	}
	return p, err
}

// collected is the file that the trial's own collector writes.
func (t *Trial) collected() string { return filepath.Join(t.Dir, "collected.out") }

func (t *Trial) startCollector() (err error) {
	t.collector, err = t.start("collect", "--resume", "-o", t.collected(), t.batch)
	return err
}

// catchUp waits until the collector has written so many answers.
func (t *Trial) catchUp(ctx context.Context, answers int64) error {
	rest := t.want
	for range answers {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	err := Until(ctx, "the collector catches up", func() bool {
		info, err := os.Stat(t.collected())
		return err == nil && info.Size() >= int64(len(t.want)-len(rest)) || t.collector.Exited()
	})
	if err == nil && t.collector.Exited() {
		return t.collector.Expect(ctx, 0)
	}
	return err
}

func (t *Trial) startWorker(flags ...string) (*Process, error) {
	return t.start(append([]string{"worker", "--jobs", strconv.Itoa(t.Jobs), "--memory", "4GiB"}, flags...)...)
}

// replaceWorkers does what a supervisor would, and waits until all are at work.
func (t *Trial) replaceWorkers(ctx context.Context) (err error) {
	for i, w := range t.workers {
		if w != nil && !w.Exited() {
			continue
		}
		t.workers[i], err = t.startWorker()
		if err != nil {
			return err
		}
	}
	return Until(ctx, "every worker has joined", func() bool {
		live, _ := t.liveWorkers(ctx)
		return len(live) == len(t.workers)
	})
}

// Finish lets the batch run at full speed, and checks its output byte for
// byte: that of the collector that went through the faults, and of a new one.
func (t *Trial) Finish(ctx context.Context) error {
	t.redisLink.Delay(0)
	if err := t.collector.Expect(ctx, 0); err != nil {
		return err
	}
	again := filepath.Join(t.Dir, "answers.out")
	if _, err := t.Program.Output(ctx, "collect", "-o", again, t.batch); err != nil {
		return err
	}
	for _, path := range []string{t.collected(), again} {
		got, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := Compare(string(got), t.want); err != nil {
			return fmt.Errorf("%s: %w", filepath.Base(path), err)
		}
	}
	if _, err := t.Program.Output(ctx, "memo", "verify", "--cluster"); err != nil {
		return err
	}
	return t.check()
}

// check finds a process that has died by itself, raced, or written a wrong line.
func (t *Trial) check() error {
	for _, w := range t.workers {
		if w.Exited() {
			return fmt.Errorf("%v exited:\n%s", w, &w.Stderr)
		}
	}
	for _, p := range t.Processes {
		if p.Misbehaved() {
			return fmt.Errorf("%v raced or panicked:\n%s", p, &p.Stderr)
		}
	}
	got, err := os.ReadFile(t.collected())
	if err == nil && !strings.HasPrefix(t.want, string(got)) {
		return Compare(string(got), t.want)
	}
	return err
}

// Close ends the processes and the links, but not the servers.
func (t *Trial) Close() {
	for _, p := range t.Processes {
		p.Kill()
	}
	for _, l := range []*Link{t.redisLink, t.postgresLink} {
		if l != nil {
			l.Cut()
		}
	}
	if t.redis != nil {
		t.redis.Close()
	}
	if t.postgres != nil {
		t.postgres.Close()
	}
	if t.queue != nil {
		t.queue.Close()
	}
}
