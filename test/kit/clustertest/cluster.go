package clustertest

import (
	"cmp"
	"context"
	"sync"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/worker"
)

// A Cluster is an installation with a client, and workers in this process.
type Cluster struct {
	*Installation
	*scheduler.Cluster

	mu       sync.Mutex
	searches map[engine.Key]int
	holds    map[engine.Key]*Hold
}

// NewCluster has no worker yet.
func (in *Installation) NewCluster() *Cluster {
	in.tb.Helper()
	client, err := scheduler.Open(in.tb.Context(), scheduler.Config{Redis: in.Redis.URL(), Postgres: in.Postgres, Logger: in.Logger})
	Check(in.tb, err)
	in.tb.Cleanup(client.Close)
	return &Cluster{Installation: in, Cluster: client, searches: map[engine.Key]int{}, holds: map[engine.Key]*Hold{}}
}

// A Worker runs until it is stopped, or the test ends.
type Worker struct {
	cancel context.CancelFunc
	done   chan struct{}
	err    error
}

// Wait returns the worker's error once it has ended.
func (w *Worker) Wait() error {
	<-w.done
	return w.err
}

// Stop does what SIGTERM would, and waits.
func (w *Worker) Stop() error {
	w.cancel()
	return w.Wait()
}

// StartWorker fills in the servers and the logger.
func (c *Cluster) StartWorker(config worker.Config) *Worker {
	config.Redis = cmp.Or(config.Redis, c.Redis.URL())
	config.Postgres = cmp.Or(config.Postgres, c.Postgres)
	config.Logger = c.Logger
	config.Wrap = c.intercept
	ctx, cancel := context.WithCancel(context.Background())
	w := &Worker{cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(w.done)
		w.err = worker.Run(ctx, config)
	}()
	c.tb.Cleanup(func() { _ = w.Stop() })
	return w
}

// A Hold makes one board as hard as a test needs.
type Hold struct {
	Started chan struct{} // gets a value as each search starts
	Stopped chan struct{} // and as one is cut short
	Verdict chan error    // ends a search: with that error, or with its real result if nil or closed
}

// Hold makes the searches of a board wait for a verdict.
func (c *Cluster) Hold(b engine.Board) *Hold {
	c.mu.Lock()
	defer c.mu.Unlock()
	h := &Hold{Started: make(chan struct{}, 16), Stopped: make(chan struct{}, 16), Verdict: make(chan error, 16)}
	c.holds[b.Canonical().Key] = h
	return h
}

// Searches counts the searches that have started of some boards.
func (c *Cluster) Searches(boards ...engine.Board) (n int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, b := range boards {
		n += c.searches[b.Canonical().Key]
	}
	return n
}

func (c *Cluster) intercept(searcher solve.Searcher) solve.Searcher {
	return solve.SearchFunc(func(ctx context.Context, b engine.Board, limits solve.Limits) (engine.Result, solve.Effort, error) {
		key := b.Canonical().Key
		c.mu.Lock()
		c.searches[key]++
		hold := c.holds[key]
		c.mu.Unlock()
		if hold != nil {
			hold.Started <- struct{}{}
			select {
			case <-ctx.Done():
				hold.Stopped <- struct{}{}
				return engine.Result{}, solve.Effort{}, ctx.Err()
			case err := <-hold.Verdict:
				if err != nil {
					return engine.Result{}, solve.Effort{}, err
				}
			}
		}
		return searcher.Search(ctx, b, limits)
	})
}

// Enqueue submits boards, and returns the batch's ID.
func (c *Cluster) Enqueue(options scheduler.SubmitOptions, boards ...engine.Board) string {
	c.tb.Helper()
	b, err := c.Submit(c.tb.Context(), Cases(boards...), options)
	Check(c.tb, err)
	return b.ID
}

// Describe returns a batch that must exist.
func (c *Cluster) Describe(id string) scheduler.Batch {
	c.tb.Helper()
	b, err := c.Batch(c.tb.Context(), id)
	Check(c.tb, err)
	return b
}

// Depth is the number of tasks that are on offer.
func (c *Cluster) Depth() (tasks int) {
	c.tb.Helper()
	c.SQL(`SELECT count(*) FROM tasks WHERE state = 'offered'`, &tasks)
	return tasks
}

// Answers collects a batch.
func (c *Cluster) Answers(id string, options scheduler.CollectOptions) (answers []corpus.Answer) {
	c.tb.Helper()
	ctx, cancel := context.WithTimeout(c.tb.Context(), patience)
	defer cancel()
	for a, err := range c.Collect(ctx, id, options) {
		Check(c.tb, err)
		answers = append(answers, a)
	}
	return answers
}

// WantRight collects a batch of boards, and holds each answer against a search of the board as given.
func (c *Cluster) WantRight(id string, boards ...engine.Board) []corpus.Answer {
	c.tb.Helper()
	answers, limit := c.Answers(id, scheduler.CollectOptions{}), c.Describe(id).MaxMoves
	if len(answers) != len(boards) {
		c.tb.Fatalf("%d answers to %d boards", len(answers), len(boards))
	}
	solver, err := engine.NewSolver(engine.Options{})
	Check(c.tb, err)
	for i, b := range boards {
		result, err := solver.Search(c.tb.Context(), b, limit)
		Check(c.tb, err)
		if a := answers[i]; a.Board != b || !a.Status.Answered() || a.Moves != result.Moves[0] || (a.Status == corpus.Solved) != (result.Outcome == engine.Solved) {
			c.tb.Fatalf("case %d is %s %q (%s), want %v %q", i+1, a.Status, a.Moves, a.Error, result.Outcome, result.Moves[0])
		}
	}
	return answers
}
