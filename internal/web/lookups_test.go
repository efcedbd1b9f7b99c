package web

import (
	"context"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store"
)

// slowMemo takes a second, and answers each key with its first byte as the depth.
type slowMemo struct {
	store.Memo
	mu    sync.Mutex
	sizes []int
}

func (m *slowMemo) Lookup(ctx context.Context, keys []engine.Key) (results []engine.Result, err error) {
	m.mu.Lock()
	m.sizes = append(m.sizes, len(keys))
	m.mu.Unlock()
	time.Sleep(time.Second)
	for _, key := range keys {
		results = append(results, engine.Result{Depth: int(key[0])})
	}
	return results, ctx.Err()
}

func TestSharedLookups(t *testing.T) {
	for name, c := range map[string]struct {
		secondHangsUp bool
		sizes         []int
	}{
		"those that wait share one":        {false, []int{2, 6}},
		"a hang-up fails no other request": {true, []int{2, 6, 2, 2, 2}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				memo := &slowMemo{}
				shared := newSharedLookups(memo)
				var requests sync.WaitGroup
				for i := range byte(4) {
					hangsUp, patience := c.secondHangsUp && i == 1, time.Hour
					if hangsUp {
						patience = 1500 * time.Millisecond
					}
					requests.Go(func() {
						ctx, cancel := context.WithTimeout(t.Context(), patience)
						defer cancel()
						got, err := shared.lookup(ctx, []engine.Key{{i}, {i + 10}})
						if (err != nil) != hangsUp || !hangsUp && !slices.Equal(got, []engine.Result{{Depth: int(i)}, {Depth: int(i) + 10}}) {
							t.Errorf("request %d got %v and %v", i, got, err)
						}
					})
					synctest.Wait()
				}
				requests.Wait()
				if !slices.Equal(memo.sizes, c.sizes) {
					t.Errorf("the look-ups had %v keys, want %v", memo.sizes, c.sizes)
				}
			})
		})
	}
}
