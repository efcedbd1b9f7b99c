package web

import (
	"context"
	"sync"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store"
)

// lookupTimeout bounds a look-up, with its wait for the one before it.
const lookupTimeout = 5 * time.Second

// sharedLookups lets requests share round trips to the memo. One look-up is
// under way at a time, and the keys that arrive meanwhile all go in the next.
// A request that is alone waits for nobody.
type sharedLookups struct {
	memo store.Memo
	turn chan struct{} // held during a look-up

	mu   sync.Mutex
	next *sharedLookup
}

type sharedLookup struct {
	keys    []engine.Key
	done    chan struct{}
	results []engine.Result
	err     error
}

func newSharedLookups(memo store.Memo) *sharedLookups {
	return &sharedLookups{memo: memo, turn: make(chan struct{}, 1)}
}

// lookup is the memo's Lookup.
func (s *sharedLookups) lookup(ctx context.Context, keys []engine.Key) ([]engine.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	s.mu.Lock()
	if s.next == nil {
		s.next = &sharedLookup{done: make(chan struct{})}
	}
	l, first := s.next, len(s.next.keys)
	l.keys = append(l.keys, keys...)
	s.mu.Unlock()

	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-l.done:
	case s.turn <- struct{}{}:
		s.run(ctx, l)
	}
	if l.err != nil {
		// The failure may be only that the request which ran it hung up.
		return s.memo.Lookup(ctx, keys)
	}
	return l.results[first:][:len(keys)], nil
}

// run ends the turn. By then l is done, whether now or in an earlier turn.
func (s *sharedLookups) run(ctx context.Context, l *sharedLookup) {
	defer func() { <-s.turn }()
	s.mu.Lock()
	due := s.next == l
	if due {
		s.next = nil
	}
	s.mu.Unlock()
	if due {
		l.results, l.err = s.memo.Lookup(ctx, l.keys)
		close(l.done)
	}
}
