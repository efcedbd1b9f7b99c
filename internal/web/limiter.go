package web

import (
	"context"
	"net/http"
	"time"
)

const (
	// repliesPerSearch is how many downloads, pages of cases and replays may be
	// under way for each request that may search.
	repliesPerSearch = 4
	// queueFor lets a burst of quick requests through a limiter, a few at a time.
	queueFor = time.Second
)

// A limiter bounds how many requests do something at once, and so the server's memory.
type limiter struct {
	admitted chan struct{}
	doing    string
}

func newLimiter(n int, doing string) limiter {
	return limiter{admitted: make(chan struct{}, n), doing: doing}
}

// around has a handler wait for its place, and hold it.
func (l limiter) around(handle handler) handler {
	return func(x *exchange, q *query) error {
		if err := l.enter(x.request.Context()); err != nil {
			return err
		}
		defer func() { <-l.admitted }()
		return handle(x, q)
	}
}

func (l limiter) enter(ctx context.Context) error {
	select {
	case l.admitted <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(queueFor):
		return problemf(http.StatusTooManyRequests,
			"the server is at its limit of %d requests that %s at once (--max-searches); try again shortly", cap(l.admitted), l.doing)
	}
}
