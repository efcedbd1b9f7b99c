package status_test

import (
	"strings"
	"testing"
	"time"

	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/internal/status"
	"github.com/fangems/fangems/scheduler"
)

func TestClusterShowsEveryRunningBatchAndFewEndedOnes(t *testing.T) {
	var cluster scheduler.Status
	for range 23 {
		cluster.Batches = append(cluster.Batches, scheduler.Batch{ID: "ended", Ended: time.Now()})
	}
	cluster.Batches = append(cluster.Batches, scheduler.Batch{ID: "oldest", Name: "a\x1bb", Total: 4000, Finished: 1000})
	got := status.Cluster(cluster)
	for part, want := range map[string]int{
		"ended": 20, "and 3 older": 1, "oldest": 1, "1,000 of 4,000 (25%)": 1, "a\ufffdb": 1, "Redis does not answer": 1,
	} {
		if strings.Count(got, part) != want {
			t.Errorf("want %q %d times in\n%s", part, want, got)
		}
	}
}

func TestBatchShowsWorkersOnlyUntilItEnds(t *testing.T) {
	workers := []scheduler.Worker{{Host: "alpha", Jobs: 4, Searching: 3}}
	for ended, want := range map[time.Time]bool{{}: true, time.Now(): false} {
		got := status.Batch(scheduler.Batch{Ended: ended, MaxMoves: 18, TimeoutSeconds: 1.5, Pack: 1}, scheduler.Status{Workers: workers})
		if strings.Contains(got, "3 of 4") != want || !strings.Contains(got, "at most 18 moves, 1.5s a board, 1 board to a task") {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestAReadOnlyPostgresIsNotTakenForALackOfWorkers(t *testing.T) {
	state := scheduler.Status{Warnings: []string{pgdb.ErrReadOnly.Error()}}
	for _, got := range []string{status.Cluster(state), status.Batch(scheduler.Batch{}, state)} {
		if strings.Contains(got, "No worker is running") || !strings.Contains(got, "read-only") {
			t.Errorf("got\n%s", got)
		}
	}
}
