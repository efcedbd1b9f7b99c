package dispatch

import (
	"context"
	"time"
)

// TurnMuchLater takes one turn, as if an hour had passed since the last.
func (d *Dispatcher) TurnMuchLater(ctx context.Context, steady time.Duration) error {
	d.audited = time.Time{}
	for id, since := range d.missed {
		d.missed[id] = since.Add(-time.Hour)
	}
	for _, e := range d.tasks {
		e.added = e.added.Add(-time.Hour)
	}
	_, err := d.turn(ctx, func() time.Duration { return steady })
	return err
}
