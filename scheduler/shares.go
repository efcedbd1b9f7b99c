package scheduler

import (
	"cmp"
	"math/bits"
	"slices"
	"time"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/wire"
	"github.com/fangems/fangems/scheduler/internal/ledger"
)

const (
	// taskCost is about what a task costs beyond its jobs: its slot's round trips,
	// and the work of Redis, Postgres and the dispatcher.
	taskCost = time.Millisecond

	// At largestPack the task is already a small part of what the cheapest jobs cost.
	largestPack = 1024
	// Packs shrink as a batch ends, so that each slot has so many still to come.
	packsPerSlot = 4
	// Jobs share no task until so many have been measured.
	leastSample = 8

	// A batch goes first if all that it has left should take one slot shortTime.
	shortTime = time.Second
	// A job is thought to take this long until one has been measured, so a new batch of up to 32 is short.
	guessedJobTime = shortTime / 32

	// In a batch's mean, all earlier jobs together weigh as much as pastJobs new
	// ones, or fewer if they took over pastTime. So one hard board is soon forgotten.
	pastJobs, pastTime = 256, time.Second

	// A batch stops while so many of its cases wait for searches under way.
	mostWaiting = 1 << 16
)

// An account follows the workers' time that a live batch has had.
type account struct {
	ledger.LiveBatch
	mean  time.Duration // of its recent jobs; 0 before the first
	used  time.Duration // beyond what the hungry batch that has had least has
	stuck bool          // its pages cannot be read
	slots int           // of the cluster
	first bool          // it has offered tasks in the urgent queue for being short
}

// accounts are in the order of their batches' age.
type accounts []*account

// update returns the accounts of the batches that are live now. A new batch
// starts level with the one that has had least, and none saves up time while it wants none.
func (all accounts) update(batches []ledger.LiveBatch) accounts {
	known := make(map[batch.ID]*account, len(all))
	for _, a := range all {
		known[a.ID] = a
	}
	live := make(accounts, len(batches))
	var rivals accounts
	for i, b := range batches {
		a, ok := known[b.ID]
		if !ok {
			a = new(account)
		}
		a.read(b)
		if !ok {
			a.used = 0
		} else if a.isHungry() {
			rivals = append(rivals, a)
		}
		live[i] = a
	}
	least := time.Duration(1<<63 - 1)
	for _, a := range rivals {
		least = min(least, a.used)
	}
	for _, a := range live {
		a.used = max(a.used-least, 0)
	}
	return live
}

// read takes in the jobs that were reported since the last reading.
func (a *account) read(b ledger.LiveBatch) {
	before := a.Effort
	a.LiveBatch = b
	jobs := b.Effort.Searches - before.Searches
	spent := b.Effort.Time - before.Time
	if jobs <= 0 { // a crash of Postgres can take commits back
		return
	}
	a.used += spent + taskCost*time.Duration(jobs)/time.Duration(b.Pack)
	past := min(before.Searches, pastJobs, 1+int64(pastTime/max(a.mean, 1)))
	a.mean = max((a.mean*time.Duration(past)+spent)/time.Duration(past+jobs), 1)
}

// jobTime is what a job should take, with its part of a task.
func (a *account) jobTime() time.Duration {
	if a.mean == 0 {
		return max(guessedJobTime, a.OldestClaim)
	}
	return a.mean + taskCost/time.Duration(a.suitablePack())
}

func (a *account) taskTime() time.Duration { return a.jobTime() * time.Duration(a.suitablePack()) }

// suitablePack is the number of jobs to a task. An automatic one is a power of two, so that it seldom changes.
func (a *account) suitablePack() int {
	if !a.AutoPack || a.Effort.Searches < leastSample {
		return a.Pack
	}
	mean := max(a.mean, 1)
	even := (a.Total - a.Finished) / int64(packsPerSlot*max(a.slots, 1))
	fitting := max(int64(cluster.PackTime(1)/mean), min(int64(cluster.PackTime(a.slots)/mean), even))
	fitting = min(max(fitting, 1), largestPack)
	return 1 << (bits.Len(uint(fitting)) - 1)
}

// lead is the time that the batch will have had once its tasks have run.
func (a *account) lead() time.Duration {
	return a.used + a.jobTime()*time.Duration(a.ClaimedJobs+a.OfferedJobs)
}

// wanted is about how many more tasks the batch could offer.
func (a *account) wanted() int {
	// A batch of one page is about to be sealed, and only then can it be known to be short.
	starting := !a.Sealed && a.Total < wire.BlockSize
	if a.Dispatched == a.Total || starting || a.stuck || a.WaitingJobs >= mostWaiting {
		return a.Returned
	}
	undispatched := int(a.Total-a.Finished) - a.Jobs
	return a.Returned + 1 + undispatched/a.suitablePack()
}

func (a *account) isHungry() bool { return a.wanted() > 0 }

// isShort counts the lead that the batch has over others, since a case that forks may be any amount of work.
// For the same reason it counts a task that is still running.
func (a *account) isShort() bool {
	return a.Sealed && max(a.used, a.OldestClaim) < shortTime && isShort(max(a.Total-a.Finished, int64(a.Jobs)), a.jobTime())
}

func isShort(jobs int64, each time.Duration) bool { return jobs <= int64(shortTime/each) }

// rivals are the batches that compete for room in the queue.
func (all accounts) rivals() accounts {
	return slices.DeleteFunc(slices.Clone(all), func(a *account) bool { return !a.isHungry() || a.isShort() })
}

// wronglyFirst lists the batches that went first as short ones, and have proved not to be.
func (all accounts) wronglyFirst() accounts {
	return slices.DeleteFunc(slices.Clone(all), func(a *account) bool { return !a.first || a.isShort() })
}

// tooFarAhead lists the batches whose offers would make a rival wait for much
// longer than the queue should last. That happens when jobs prove slower than
// thought, or when a batch has had the queue to itself.
func (all accounts) tooFarAhead(slots int) (ahead accounts) {
	rivals := all.rivals()
	if len(rivals) == 0 {
		return nil
	}
	least := slices.MinFunc(rivals, func(a, b *account) int { return cmp.Compare(a.lead(), b.lead()) }).lead()
	for _, a := range all {
		allowed := 2 * time.Duration(max(slots, 1)) * (queueTime + a.taskTime())
		if a.Offered > slots && a.lead()-least > allowed {
			ahead = append(ahead, a)
		}
	}
	return ahead
}

// A grant lets a batch offer some tasks.
type grant struct {
	*account
	tasks int
	short bool
}

// share grants each short batch all that it wants, up to shortRoom in all. It
// deals out room to the others a task at a time, always to the one that has had least.
func (all accounts) share(room, shortRoom int) (grants []grant) {
	jobRoom := mostOfferedJobs
	for _, a := range all {
		jobRoom -= a.OfferedJobs
		if a.isHungry() && a.isShort() && shortRoom > 0 {
			grants = append(grants, grant{account: a, tasks: a.wanted(), short: true})
			shortRoom -= a.wanted()
		}
	}

	granted := map[*account]int{}
	lead := func(a *account) time.Duration { return a.lead() + a.taskTime()*time.Duration(granted[a]) }
	var order accounts
	for rivals := all.rivals(); len(rivals) > 0 && room > 0 && jobRoom > 0; room-- {
		next := slices.MinFunc(rivals, func(a, b *account) int { return cmp.Compare(lead(a), lead(b)) })
		if granted[next] == 0 {
			order = append(order, next)
		}
		granted[next]++
		jobRoom -= next.suitablePack()
		if granted[next] == next.wanted() {
			rivals = slices.DeleteFunc(rivals, func(a *account) bool { return a == next })
		}
	}
	for _, a := range order {
		grants = append(grants, grant{account: a, tasks: granted[a]})
	}
	return grants
}
