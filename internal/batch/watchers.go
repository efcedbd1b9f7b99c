package batch

import "sync"

// Watchers passes a store's changes on to those who wait for them. The zero
// value is ready, and it is safe for concurrent use.
type Watchers struct {
	mu      sync.Mutex
	watched map[chan struct{}]ID
}

// Watch signals each change to a batch, or to any batch if id is 0.
func (w *Watchers) Watch(id ID) (changed <-chan struct{}, stop func()) {
	signal := make(chan struct{}, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.watched == nil {
		w.watched = map[chan struct{}]ID{}
	}
	w.watched[signal] = id
	return signal, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.watched, signal)
	}
}

// Signal tells of a change to a batch, or perhaps to any if changed is 0. It never waits.
func (w *Watchers) Signal(changed ID) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for signal, id := range w.watched {
		if id == 0 || changed == 0 || id == changed {
			select {
			case signal <- struct{}{}:
			default:
			}
		}
	}
}
