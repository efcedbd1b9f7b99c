//go:build linux

package rig

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/outage"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/test/kit/boardtest"
)

// otherKinds take turns.
var otherKinds = []string{"analyze", "generate", "split"}

// otherWork is a second installation on a trial's servers and links, which does
// the other kinds of work over and over. The trial's own workers are never idle,
// so they would split no search. It feels each fault of a server, and in each
// batch one of its workers is killed or frozen.
type otherWork struct {
	program, subject Program
	dir              string
	rng              *rand.Rand
	workers          [2]*Process

	stop  chan struct{}
	abort context.CancelFunc
	ended chan struct{}

	// Read these once it has ended.
	done map[string]int // batches whose output was right, by kind
	err  error
}

// StartOtherWork has the other kinds of work done beside the trial's batch, until [Trial.FinishOtherWork].
func (t *Trial) StartOtherWork(ctx context.Context, seed uint64) error {
	database, err := t.Postgres.CreateDatabase(ctx)
	if err != nil {
		return err
	}
	o := &otherWork{
		program: t.Program.Using(t.Redis.URL(), database),
		subject: t.Subject.Using(t.redisLink.URL, strings.Replace(database, t.Postgres.Addr(), t.postgresLink.proxy.Listen, 1)),
		dir:     t.Dir, rng: rand.New(rand.NewPCG(seed, 0)), stop: make(chan struct{}), ended: make(chan struct{}), done: map[string]int{},
	}
	if _, err := o.program.Output(ctx, "migrate"); err != nil {
		return err
	}
	ctx, o.abort = context.WithCancel(context.WithoutCancel(ctx))
	t.other = o
	go func() {
		defer close(o.ended)
		o.err = o.run(ctx)
	}()
	return nil
}

// FinishOtherWork returns how many batches of each kind have given the output of one process.
func (t *Trial) FinishOtherWork(ctx context.Context) (map[string]int, error) {
	close(t.other.stop)
	select {
	case <-t.other.ended:
		return t.other.done, t.other.err
	case <-ctx.Done():
		return nil, fmt.Errorf("waiting for the other work: %w", ctx.Err())
	}
}

// run does every kind at least once.
func (o *otherWork) run(ctx context.Context) error {
	defer o.close()
	for i := 0; ; i++ {
		select {
		case <-o.stop:
			if len(o.done) == len(otherKinds) {
				return nil
			}
		default:
		}
		kind := otherKinds[i%len(otherKinds)]
		bounded, cancel := context.WithTimeout(ctx, 10*time.Minute)
		err := o.do(bounded, kind)
		cancel()
		if err != nil {
			return fmt.Errorf("%s beside the trial: %w\n%s\n%s", kind, err, o.log(0), o.log(1))
		}
	}
}

// command returns one of some kind, with a new input.
func (o *otherWork) command(kind string) ([]string, error) {
	path := filepath.Join(o.dir, kind+".in")
	seed := o.rng.Uint64N(1 << 30)
	pick := func(choices ...string) []string { return strings.Fields(choices[o.rng.IntN(len(choices))]) }
	switch kind {
	case "analyze":
		command := slices.Concat([]string{"analyze", path}, pick("--format=jsonl", "--format=csv --steps"))
		return command, os.WriteFile(path, JudgeText(boardtest.Boards(boardtest.Level, 1500, seed)), 0o600)
	case "generate":
		flags := pick("--count 3000 --sort", "--moves 1..8 --per-length 40 --fields key,solutions", "--count 40 --size 6x6 --hardest --effort 300")
		return slices.Concat([]string{"generate", "--seed", strconv.FormatUint(seed, 10)}, flags), nil
	}
	board := boardtest.Boards(boardtest.Huge, 1, splitSeed)[0].Orient(engine.Orientation(seed % engine.Orientations))
	return []string{"solve", "--max-moves", splitLimit, path}, os.WriteFile(path, JudgeText([]engine.Board{board}), 0o600)
}

// These give a board that takes one core some seconds.
const splitSeed, splitLimit = 1, "20"

func (o *otherWork) do(ctx context.Context, kind string) error {
	command, err := o.command(kind)
	if err != nil {
		return err
	}
	here := command
	submit := slices.Concat(command, []string{"--cluster", "--detach"})
	if kind == "split" {
		here = slices.Concat(command, []string{"--cache", filepath.Join(o.dir, "split.db")})
		submit = slices.Concat([]string{"enqueue"}, command[1:])
	}
	want, err := o.program.Output(ctx, here...)
	if err != nil {
		return err
	}
	id, err := o.persist(ctx, submit...)
	if err != nil {
		return err
	}
	id = strings.TrimSpace(id)
	if err := o.hurtWorker(ctx); err != nil {
		return err
	}
	got, err := o.persist(ctx, "collect", id)
	if err := errors.Join(err, Compare(got, want)); err != nil {
		return fmt.Errorf("%v: %w", command, err)
	}
	return o.clear(ctx, kind, id)
}

// clear counts a batch, unless it was a search that was never split, and empties the installation.
func (o *otherWork) clear(ctx context.Context, kind, id string) error {
	status, err := o.persist(ctx, "status", "--json", id)
	if err != nil {
		return err
	}
	var b scheduler.Batch
	if err := json.Unmarshal([]byte(status), &b); err != nil {
		return err
	}
	if b.Searches > 1 {
		o.done[kind]++
	}
	if _, err := o.persist(ctx, "delete", "--older-than", "0s"); err != nil {
		return err
	}
	_, err = o.persist(ctx, "memo", "purge", "--cluster", "--all")
	return err
}

// persist runs a command again for as long as it fails to start, as in an outage, and keeps the workers up.
func (o *otherWork) persist(ctx context.Context, args ...string) (string, error) {
	for {
		p, err := o.subject.Start(args...)
		if err != nil {
			return "", err
		}
		var failure error
		err = Until(ctx, args[0]+" ends", func() bool {
			failure = o.replaceWorkers()
			return failure != nil || p.Exited()
		})
		p.Kill()
		code, _ := p.Wait(ctx)
		switch {
		case err != nil || failure != nil || p.Misbehaved() || code > 1:
			return "", errors.Join(err, failure, fmt.Errorf("%v ended with code %d:\n%s", p, code, &p.Stderr))
		case code == 0:
			return p.Stdout.String(), nil
		}
		outage.Sleep(ctx, time.Second)
	}
}

func (o *otherWork) replaceWorkers() (err error) {
	for i, w := range o.workers {
		if w != nil && w.Misbehaved() {
			return fmt.Errorf("%v raced or panicked", w)
		}
		if w == nil || w.Exited() {
			o.workers[i], err = o.subject.Start("worker", "--jobs", "1", "--memory", "1GiB")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *otherWork) hurtWorker(ctx context.Context) error {
	outage.Sleep(ctx, time.Duration(o.rng.Int64N(int64(3*time.Second))))
	victim := o.workers[o.rng.IntN(len(o.workers))]
	if o.rng.IntN(2) == 0 {
		victim.Kill()
		return o.replaceWorkers()
	}
	victim.Signal(syscall.SIGSTOP)
	outage.Sleep(ctx, time.Duration(o.rng.Int64N(int64(2*cluster.Lease))))
	victim.Signal(syscall.SIGCONT)
	return nil
}

func (o *otherWork) log(worker int) string {
	if o.workers[worker] == nil {
		return ""
	}
	return o.workers[worker].Stderr.String()
}

func (o *otherWork) close() {
	for _, w := range o.workers {
		if w != nil {
			w.Kill()
		}
	}
}
