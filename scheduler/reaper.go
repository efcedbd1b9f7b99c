package scheduler

import (
	"context"
	"time"

	"github.com/fangems/fangems/scheduler/internal/ledger"
)

const (
	reapInterval = 500 * time.Millisecond
	// claimGrace is the time that a worker has to claim a task whose message it has taken.
	claimGrace = 2 * time.Second
)

// A reaper takes back the tasks whose worker or message is lost.
//
// Messages leave a queue in the order of their stamps. So a task that is still
// on offer, though its stamp is older than that of the queue's head was a while
// ago, will never be delivered. That one rule covers a flushed or restarted Redis,
// an evicted key, a failed push, and a worker that died before its claim. A false
// alarm costs one refused claim.
type reaper struct {
	ledger *ledger.Ledger

	reaped           time.Time
	looked           time.Time // at the queues' heads
	urgent, ordinary time.Time // their stamps then
}

// reap does what is due. It returns the numbers of claims and of offers that it took back.
func (r *reaper) reap(ctx context.Context, survey ledger.Survey) (claims, offers int64, err error) {
	if time.Since(r.reaped) < reapInterval {
		return 0, 0, nil
	}
	r.reaped = time.Now()
	claims, err = r.ledger.Reap(ctx, aloneAfter)
	if err != nil || time.Since(r.looked) < claimGrace {
		return claims, 0, err
	}
	// Workers can have been about to claim one task for each slot.
	offers, err = r.ledger.GiveUpOffers(ctx, r.urgent, r.ordinary, survey.Slots)
	if survey.Offered > 0 {
		r.urgent = r.head(r.ledger.Queue.Urgent, survey.Time)
		r.ordinary = r.head(r.ledger.Queue.Ordinary, survey.Time)
		r.looked = time.Now()
	}
	return claims, offers, err
}

// head returns a stamp before which a queue has no message.
func (r *reaper) head(queue string, now time.Time) time.Time {
	stamp, found, err := r.ledger.Queue.Head(queue)
	if err == nil && !found {
		return now
	}
	return stamp // zero while Redis is out, which the worker reports
}
