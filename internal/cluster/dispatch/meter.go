package dispatch

import (
	"context"
	"math/bits"
	"time"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster/ledger"
)

const (
	// An automatic pack is meant to take packTime. At largestPack the task is
	// already a small part of what the cheapest jobs cost.
	packTime    = 20 * ledger.TaskCost
	largestPack = 256

	// Jobs share no task until so many have been measured.
	leastSample = 32
	// All earlier searches together weigh as much as this many new ones, at most.
	pastWeight = 256
)

// A meter follows what a round's searches cost.
type meter struct {
	total  batch.Effort  // the batch's, at the last reading
	recent batch.Effort  // in which older searches weigh less
	used   time.Duration // of the workers' time, beyond what the round that has had least has
}

// read takes in the searches that were reported since the last reading, and
// returns the workers' time that they and their tasks took.
func (m *meter) read(b ledger.Batch) time.Duration {
	searches := b.Effort.Searches - m.total.Searches
	quick := b.Effort.Quick - m.total.Quick
	spent := b.Effort.Time - m.total.Time
	m.total = b.Effort
	if searches <= 0 { // a crash of Postgres can take commits back
		return 0
	}
	if past := m.recent; past.Searches > pastWeight {
		m.recent = batch.Effort{Searches: pastWeight, Quick: past.Quick * pastWeight / past.Searches, Time: m.jobTime() * pastWeight}
	}
	m.recent.Searches += searches
	m.recent.Quick += quick
	m.recent.Time += spent
	return spent + ledger.TaskCost*time.Duration(searches)/time.Duration(b.Pack)
}

// jobTime is the mean of the recent searches, or 0 before the first.
func (m *meter) jobTime() time.Duration {
	return m.recent.Time / time.Duration(max(m.recent.Searches, 1))
}

// cheap reports whether most jobs have proved cheaper than a task. The mean
// cannot tell, since one hard board outweighs thousands of easy ones.
func (m *meter) cheap() bool {
	return m.recent.Searches >= leastSample && 2*m.recent.Quick > m.recent.Searches
}

// slow reports whether most jobs have proved to cost as much as a task, or more.
func (m *meter) slow() bool { return m.recent.Searches >= leastSample && !m.cheap() }

// pack is the number of jobs to a task that suits the recent searches. It is a
// power of two, so that it seldom changes.
func (m *meter) pack() int {
	if !m.cheap() {
		return 1
	}
	fitting := packTime / max(m.jobTime(), 1)
	return 1 << (bits.Len(uint(min(max(fitting, 1), largestPack))) - 1)
}

// measure reads the live batches' meters, and forgets the others.
func (d *Dispatcher) measure(batches []ledger.Batch) {
	meters := make(map[round]*meter, len(batches))
	for _, b := range batches {
		m, known := d.meters[roundOf(b)]
		if known {
			m.used += m.read(b)
		} else {
			m = new(meter)
			m.read(b)
		}
		meters[roundOf(b)] = m
	}
	d.meters = meters
}

// repack gives a batch that packs automatically the pack that now suits it.
func (d *Dispatcher) repack(ctx context.Context, b *ledger.Batch) error {
	pack := d.meters[roundOf(*b)].pack()
	if !b.AutoPack || pack == b.Pack {
		return nil
	}
	b.Pack = pack
	return d.ledger.SetPack(ctx, b.ID, pack)
}
