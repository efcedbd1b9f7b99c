// Package seam lets tests and benchmarks stand between a worker and its
// searches. No flag or variable reaches it.
package seam

import (
	"context"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/pool"
)

// A Searcher behaves as [pool.Pool.Search] does. The boards that a worker
// passes are canonical.
type Searcher interface {
	Search(ctx context.Context, b engine.Board, limits pool.Limits) (engine.Result, pool.Effort, error)
}

// SearchFunc makes a [Searcher] of a function.
type SearchFunc func(ctx context.Context, b engine.Board, limits pool.Limits) (engine.Result, pool.Effort, error)

// Search calls f.
func (f SearchFunc) Search(ctx context.Context, b engine.Board, limits pool.Limits) (engine.Result, pool.Effort, error) {
	return f(ctx, b, limits)
}

type wrapKey struct{}

// WithSearcher makes a worker that runs under the returned context search with
// what wrap makes of its pool.
func WithSearcher(ctx context.Context, wrap func(Searcher) Searcher) context.Context {
	return context.WithValue(ctx, wrapKey{}, wrap)
}

// Wrap returns s, or what [WithSearcher] put in its place.
func Wrap(ctx context.Context, s Searcher) Searcher {
	if wrap, ok := ctx.Value(wrapKey{}).(func(Searcher) Searcher); ok {
		return wrap(s)
	}
	return s
}
