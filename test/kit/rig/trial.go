//go:build linux

package rig

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/testserver"
)

// Pace is added to each reply of Redis during a trial. A slot waits for three
// replies for each task, so a batch lasts for minutes while the machine mostly idles.
const Pace = 35 * time.Millisecond

// postgresPace is added to each reply of Postgres. Without it a worker would
// commit so quickly that a fault would seldom find it holding a claim.
const postgresPace = 15 * time.Millisecond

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
	other                   *otherWork // nil unless it has been started

	// These bypass the links.
	redis    *redis.Client
	postgres *pgxpool.Pool
	queue    string // the name of the ordinary one
}

// Load starts the workers and enqueues the boards. The caller closes the trial, even after an error.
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
	// With workers up the enqueuer fills no queue, which at this pace would take minutes to empty.
	t.workers = make([]*Process, t.Workers)
	if err := t.replaceWorkers(ctx); err != nil {
		return err
	}
	if _, err := t.dispatcher(ctx, nil); err != nil {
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
	t.postgresLink.Delay(postgresPace)
	t.Subject = t.Subject.Using(t.redisLink.URL, t.postgresLink.URL)

	t.redis = redis.NewClient(&redis.Options{Addr: t.Redis.Addr()})
	t.postgres, err = pgxpool.New(ctx, t.Postgres.URL())
	if err != nil {
		return err
	}
	return t.postgres.QueryRow(ctx, "SELECT 'fangems-' || id FROM installation").Scan(&t.queue)
}

func (t *Trial) start(args ...string) (*Process, error) {
	p, err := t.Subject.Start(args...)
	if err == nil {
		t.Processes = append(t.Processes, p)
	}
	return p, err
}

func (t *Trial) startCollector() (err error) {
	t.collector, err = t.start("collect", t.batch)
	return err
}

// catchUp waits until the collector has written so many answers.
func (t *Trial) catchUp(ctx context.Context, answers int64) error {
	err := Until(ctx, "the collector catches up", func() bool {
		return int64(t.collector.Stdout.Lines()) >= answers || t.collector.Exited()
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
	t.postgresLink.Delay(0)
	if err := t.collector.Expect(ctx, 0); err != nil {
		return err
	}
	again, err := t.Program.Output(ctx, "collect", t.batch)
	if err != nil {
		return err
	}
	if err := errors.Join(Compare(t.collector.Stdout.String(), t.want), Compare(again, t.want)); err != nil {
		return err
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
	if got := t.collector.Stdout.String(); !strings.HasPrefix(t.want, got) {
		return Compare(got, t.want)
	}
	return nil
}

// Close ends the processes and the links, but not the servers.
func (t *Trial) Close() {
	if t.other != nil {
		t.other.abort()
		<-t.other.ended
	}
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
}
