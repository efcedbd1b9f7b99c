package worker

import (
	"context"
	"sync"
	"time"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/levels/generate"
	"github.com/fangems/fangems/internal/wire"
)

// keepLoaded is how long a worker keeps a batch's settings after the start of its last job.
const keepLoaded = 10 * time.Minute

// loadedBatches are the settings of the batches that a worker has lately worked for.
type loadedBatches struct {
	mu      sync.Mutex
	batches map[loadKey]*loadedBatch
}

// A loadKey has the time limit, since a retry may change that.
type loadKey struct {
	batch   int64
	timeout time.Duration
}

type loadedBatch struct {
	expiry *time.Timer

	loading         sync.Mutex
	*batch.Settings // nil until they are loaded

	// A set's selection is kept so that it need not take every block again. It depends only on those.
	selecting sync.Mutex
	selection *generate.Selection
	round     int // in which it was made
}

// get loads a batch's settings, unless it has them.
func (l *loadedBatches) get(ctx context.Context, w *worker, task wire.Task) (*loadedBatch, error) {
	b := l.entry(loadKey{task.Batch, task.Limits.Timeout})
	b.loading.Lock()
	defer b.loading.Unlock()
	if b.Settings != nil {
		return b, nil
	}
	var settings *batch.Settings
	err := w.Retry(ctx, "read settings", func() (err error) {
		settings, err = w.Settings(ctx, batch.ID(task.Batch), true)
		return err
	})
	if err != nil {
		return nil, err
	}
	if set := settings.Set; set != nil {
		set.Timeout = task.Limits.Timeout
		set.Figures = generate.FiguresFor(settings.Output)
		if settings.Excluded != nil {
			set.Exclude, err = generate.NewExclusion(wire.UnpackCases(settings.Excluded), w.pool, set.Timeout)
			settings.Excluded = nil
		}
	}
	if err == nil {
		b.Settings = settings
	}
	return b, err
}

func (l *loadedBatches) entry(key loadKey) *loadedBatch {
	l.mu.Lock()
	defer l.mu.Unlock()
	if b := l.batches[key]; b != nil {
		b.expiry.Reset(keepLoaded)
		return b
	}
	if l.batches == nil {
		l.batches = map[loadKey]*loadedBatch{}
	}
	l.batches[key] = &loadedBatch{expiry: time.AfterFunc(keepLoaded, func() { l.forget(key) })}
	return l.batches[key]
}

func (l *loadedBatches) forget(key loadKey) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.batches, key)
}
