package work

import (
	"sync/atomic"
	"time"
)

// fewWorkers may each do their routines as often as one alone would.
const fewWorkers = 4

// A crowd is the live workers, as of the last beat.
type crowd struct{ workers atomic.Int64 }

// spread lengthens the interval of something that every worker does, up to a
// limit, so that all together do it no more often than a few would.
func (c *crowd) spread(interval, longest time.Duration) time.Duration {
	shared := interval * time.Duration(c.workers.Load()) / fewWorkers
	return min(max(shared, interval), longest)
}
