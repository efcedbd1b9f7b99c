package web

import "net/http"

// Slots, with the two constants, bound the server's memory. docs/serve.md adds them up.
const (
	// repliesPerSearch is how many downloads, pages of cases and replays may be
	// under way for each request that may search.
	repliesPerSearch = 4
	// smallRequestMemory is for all the requests to /solve that have no slot.
	smallRequestMemory = 64 << 20
)

// slots bound how many requests do something at once.
type slots struct {
	taken chan struct{}
	doing string
}

func newSlots(n int, doing string) slots { return slots{taken: make(chan struct{}, n), doing: doing} }

// take never waits. After it has succeeded, the caller must call give.
func (s slots) take() error {
	select {
	case s.taken <- struct{}{}:
		return nil
	default:
		return problemf(http.StatusTooManyRequests,
			"the server is at its limit of %d requests that %s at once (--max-searches); try again shortly", cap(s.taken), s.doing)
	}
}

func (s slots) give() { <-s.taken }

// around has a handler hold a slot.
func (s slots) around(handle handler) handler {
	return func(x *exchange, q *query) error {
		if err := s.take(); err != nil {
			return err
		}
		defer s.give()
		return handle(x, q)
	}
}
