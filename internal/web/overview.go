package web

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/store"
)

// An overview is what the page's Cluster view shows.
type overview struct {
	Mode       string         `json:"mode"`
	Workers    []batch.Worker `json:"workers"`
	Queue      *batch.Queue   `json:"queue,omitempty"`
	QueueError string         `json:"queue_error,omitempty"`
	Warnings   []string       `json:"warnings,omitempty"`
	Pending    int64          `json:"pending"` // unfinished cases of running batches
	Memo       *store.Stats   `json:"memo,omitempty"`
	Throughput []reading      `json:"throughput"`
}

func (s *Server) overview(x *exchange, _ *query) error {
	ctx := x.request.Context()
	status, err := s.backend.Status(ctx)
	if err != nil {
		return err
	}
	reply := overview{
		Mode: s.backend.Mode(), Workers: status.Workers, Queue: status.Queue, QueueError: status.QueueError,
		Warnings: status.Warnings, Throughput: s.throughput.history(),
	}
	for _, b := range status.Batches {
		if b.State == batch.Running {
			reply.Pending += b.Total - b.Finished
		}
	}
	if memo := s.backend.Memo(); memo != nil {
		reply.Memo, err = s.memoStats.of(ctx, memo)
		if err != nil && ctx.Err() == nil {
			s.logFailure("the memo cannot be counted", x.request, err)
		}
	}
	return x.replyJSON(http.StatusOK, reply)
}

// memoStats keeps the last count of the memo. Counting reads all of it, so
// each count is kept for fifty times as long as it took.
type memoStats struct {
	mu    sync.Mutex
	stats store.Stats
	stale time.Time
}

func (m *memoStats) of(ctx context.Context, memo store.Memo) (*store.Stats, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if start := time.Now(); start.After(m.stale) {
		stats, err := memo.Stats(ctx)
		if err != nil {
			return nil, err
		}
		m.stats, m.stale = stats, start.Add(50*time.Since(start))
	}
	return new(m.stats), nil
}
