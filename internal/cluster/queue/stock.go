package queue

import (
	"context"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// Tasks that go by faster than one in quickTask are fetched several to a
	// round trip, since the trip would cost more than the search.
	quickTask = time.Millisecond
	mostAhead = 31
	// shelfLife is how long a task may wait in a worker for a free slot.
	shelfLife = 20 * time.Millisecond
)

// A stock is the tasks that were fetched ahead of a free slot. They are active
// in Redis, so if the worker dies they are replaced like any others that it took.
type stock struct {
	ids, messages []string
	ahead         int       // how many the last trip asked for
	lastTrip      time.Time // when it began
}

// order adds to a trip the fetching of further tasks: more each time while they
// go by quickly, and none as soon as they do not. It returns nil for none.
func (s *stock) order(ctx context.Context, pipe redis.Pipeliner, keys []string, args []any) *redis.Cmd {
	now := time.Now()
	if now.Sub(s.lastTrip) < time.Duration(s.ahead+1)*quickTask {
		s.ahead = min(2*s.ahead+1, mostAhead)
	} else {
		s.ahead = 0
	}
	if s.lastTrip = now; s.ahead == 0 {
		return nil
	}
	return pipe.Eval(ctx, takeScript, keys, append(slices.Clone(args), s.ahead)...)
}

// receive keeps what an order brought.
func (s *stock) receive(order *redis.Cmd) {
	pairs, _ := order.StringSlice() // a failure shows in the dequeue beside it
	for pair := range slices.Chunk(pairs, 2) {
		s.ids, s.messages = append(s.ids, pair[0]), append(s.messages, pair[1])
	}
}

// next takes the oldest task's asynq message.
func (s *stock) next() (message string, ok bool) {
	if len(s.ids) == 0 {
		return "", false
	}
	message, s.ids, s.messages = s.messages[0], s.ids[1:], s.messages[1:]
	return message, true
}

// clear empties the stock, and returns the IDs that it held.
func (s *stock) clear() []string {
	ids := s.ids
	*s = stock{}
	return ids
}
