package dive

import (
	"cmp"
	"context"
	"sync"
)

// share searches from all the roots, on this core and on any that fall idle.
func (d *Dive) share(ctx context.Context) (err error) {
	var helpers sync.WaitGroup
	defer d.Progress.DiveLeft.Store(0)
	roots := max(len(d.roots), 1)
	hiring := d.Cores != nil
	for more := true; more && err == nil; {
		d.Progress.Depth.Store(int64(d.Bound()))
		d.Progress.DiveLeft.Store(int64(100 * d.rootsLeft() / roots))
		// Each helper should find a portion, after this core has taken one.
		for spare := d.rootsLeft()/d.portion() - 1; hiring && spare > 0 && d.Cores.Borrow(); spare-- {
			helper := d.hire()
			if helper == nil {
				d.Cores.Return()
				hiring = false
				break
			}
			helpers.Go(func() { d.help(ctx, helper) })
		}
		more, err = d.lead.searchPortion(ctx)
	}
	helpers.Wait()
	for _, helper := range d.idle {
		helper.release(d.Budget)
	}
	return cmp.Or(err, d.err)
}

// hire returns a diver for a helper, or nil if the other searches may need the memory.
func (d *Dive) hire() *diver {
	d.mu.Lock()
	defer d.mu.Unlock()
	if n := len(d.idle); n > 0 {
		helper := d.idle[n-1]
		d.idle = d.idle[:n-1]
		return helper
	}
	helper := new(diver)
	if !d.Budget.HalfFree() || !helper.joinAsHelper(d) {
		helper.release(d.Budget)
		return nil
	}
	return helper
}

// help runs on a borrowed core. It returns the core after each portion, so that
// a search that wants one never waits long.
func (d *Dive) help(ctx context.Context, helper *diver) {
	more, err := helper.searchPortion(ctx)
	d.Cores.Return()
	for more && err == nil && d.Cores.Borrow() {
		more, err = helper.searchPortion(ctx)
		d.Cores.Return()
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.idle = append(d.idle, helper)
	d.err = cmp.Or(d.err, err)
}

// portion is how many roots take some milliseconds, if their states double with each move.
// Its last bundles are part empty, so a wider kernel gets more.
func (d *Dive) portion() int {
	const bundles = 256
	return min(max(bundles*d.Player.Lanes()>>d.moves(), 1), d.room)
}

func (d *Dive) rootsLeft() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.roots)
}

// claim takes the next portion of the roots, which is empty once all are taken. They all have the same bound.
func (d *Dive) claim() []uint32 {
	d.mu.Lock()
	defer d.mu.Unlock()
	roots := d.roots
	if len(roots) > 0 && d.bound(d.prefixes[roots[0]]) == 0 {
		roots = nil // the later prefixes have no higher bound
	}
	n := min(d.portion(), len(roots))
	for n > 1 && d.bound(d.prefixes[roots[n-1]]) < d.bound(d.prefixes[roots[0]]) {
		n--
	}
	d.roots = roots[n:]
	return roots[:n]
}
