package commit_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fangems/fangems/internal/commit"
)

func add(t *testing.T, c *commit.Committer[int], items ...int) {
	t.Helper()
	for _, item := range items {
		if err := c.Add(t.Context(), item); err != nil {
			t.Fatal(err)
		}
		synctest.Wait()
	}
}

func TestAGroupIsDueByWeightTimeFlushOrClose(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var got string
		start := time.Now()
		config := commit.Config[int]{Size: 10, Wait: time.Second, Weigh: func(n int) int { return n }}
		c := commit.Start(config, func(group []int) error {
			got += fmt.Sprint(group, time.Since(start), " ")
			return nil
		})
		add(t, c, 4, 6, 1, 2)
		time.Sleep(time.Minute)
		add(t, c, 3)
		c.Flush()
		synctest.Wait()
		add(t, c, 5)
		if err, want := c.Close(), "[4 6] 0s [1 2] 1s [3] 1m0s [5] 1m0s "; err != nil || got != want {
			t.Errorf("got %q, %v, want %q", got, err, want)
		}
	})
}

func TestAFullBacklogHoldsUpAddUntilACommitEnds(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		outcomes := make(chan error)
		c := commit.Start(commit.Config[int]{Size: 1, Backlog: 2}, func([]int) error { return <-outcomes })
		add(t, c, 1, 2, 3)
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		if err := c.Add(ctx, 4); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v from a full backlog", err)
		}
		outcomes <- nil
		add(t, c, 4, 5)

		full := errors.New("the disk is full")
		go func() { outcomes <- full }()
		if added, closed := c.Add(t.Context(), 6), c.Close(); !errors.Is(added, full) || !errors.Is(closed, full) {
			t.Errorf("got %v and %v after a failed commit", added, closed)
		}
	})
}
