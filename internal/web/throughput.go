package web

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/rate"
)

const (
	sampleEvery = 2 * time.Second
	samplesKept = 300
)

// A reading is the rate at which cases were finished, up to a time.
type reading struct {
	At   time.Time `json:"at"`
	Rate float64   `json:"rate"`
}

// throughput is the recent history of the cases finished: those of every
// batch, whoever submitted it, and those of this server's /solve.
type throughput struct {
	solved atomic.Int64 // by /solve, since the last sample

	mu       sync.Mutex
	readings []reading
	meter    rate.Meter
	finished map[string]int64 // by batch, at the last sample
}

func (s *Server) sampleThroughput(ctx context.Context) {
	ticker := time.NewTicker(sampleEvery)
	defer ticker.Stop()
	for {
		batches, err := s.backend.Batches(ctx)
		if err == nil {
			s.throughput.record(time.Now(), batches)
		} else if ctx.Err() == nil {
			s.config.Logger.Error("the throughput cannot be sampled", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

func (t *throughput) record(now time.Time, batches []batch.Batch) {
	t.mu.Lock()
	defer t.mu.Unlock()
	cases := t.solved.Swap(0)
	finished := make(map[string]int64, len(batches))
	for _, b := range batches {
		cases += max(b.Finished-t.finished[b.ID], 0) // a retry takes some back
		finished[b.ID] = b.Finished
	}
	t.meter.Window = sampleEvery / 2 // which reaches back to the last sample, and no further
	t.meter.Add(now, cases)
	if t.finished != nil {
		t.readings = append(t.readings, reading{At: now.UTC().Truncate(time.Millisecond), Rate: t.meter.Read(now).PerSecond()})
		t.readings = t.readings[max(len(t.readings)-samplesKept, 0):]
	}
	t.finished = finished
}

func (t *throughput) history() []reading {
	t.mu.Lock()
	defer t.mu.Unlock()
	return append([]reading{}, t.readings...)
}
