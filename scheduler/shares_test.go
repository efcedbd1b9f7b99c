package scheduler

import (
	"testing"
	"time"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/scheduler/internal/ledger"
)

const (
	easy = 10 * time.Microsecond
	hard = 50 * time.Millisecond
)

// A model is a cluster of one slot, on a clock of its own.
type model struct {
	accounts accounts
	batches  []*modelBatch
	queue    []modelTask
}

type modelBatch struct {
	ledger.LiveBatch
	cost time.Duration // of a job
	had  time.Duration
}

type modelTask struct {
	batch *modelBatch
	jobs  int
}

func (m *model) submit(jobs int64, cost time.Duration) *modelBatch {
	b := &modelBatch{cost: cost}
	b.Record = batch.Record{ID: batch.ID(1 + len(m.batches)), Total: jobs, Sealed: true, Pack: 1, AutoPack: true}
	m.batches = append(m.batches, b)
	return b
}

func (m *model) survey() {
	var live []ledger.LiveBatch
	for _, b := range m.batches {
		if b.Finished < b.Total {
			live = append(live, b.LiveBatch)
		}
	}
	m.accounts = m.accounts.update(live)
}

// run refills a queue of some depth before each task, until some time has passed.
func (m *model) run(depth int, while time.Duration) {
	for while > 0 {
		m.survey()
		for _, g := range m.accounts.share(depth-len(m.queue), mostOffers) {
			m.offer(m.batches[g.ID-1], g)
		}
		if len(m.queue) == 0 {
			return
		}
		while -= m.runFirst()
	}
}

func (m *model) offer(b *modelBatch, g grant) {
	b.Pack = g.suitablePack()
	for range g.tasks {
		jobs := min(b.Pack, int(b.Total-b.Dispatched))
		if jobs == 0 {
			return
		}
		b.Dispatched += int64(jobs)
		b.count(1, jobs)
		m.queue = append(m.queue, modelTask{b, jobs})
	}
}

func (b *modelBatch) count(tasks, jobs int) {
	b.Offered += tasks
	b.OfferedJobs += jobs
	b.Jobs += jobs
}

func (m *model) runFirst() time.Duration {
	b, jobs := m.queue[0].batch, m.queue[0].jobs
	m.queue = m.queue[1:]
	b.count(-1, -jobs)
	b.Finished += int64(jobs)
	b.Effort.Searches += int64(jobs)
	b.Effort.Time += b.cost * time.Duration(jobs)
	took := taskCost + b.cost*time.Duration(jobs)
	b.had += took
	return took
}

func TestPackFollowsTheSearches(t *testing.T) {
	var m model
	b := m.submit(1e9, 0)
	for _, step := range []struct {
		cost time.Duration
		pack int
	}{{hard, 1}, {time.Millisecond, 16}, {easy, 1024}, {hard, 1}} {
		b.cost = step.cost
		if m.run(4, 90*time.Second); b.Pack != step.pack {
			t.Fatalf("with searches of %v the pack is %d, not %d", step.cost, b.Pack, step.pack)
		}
	}
}

func TestAFixedPackStays(t *testing.T) {
	var m model
	b := m.submit(1e6, easy)
	b.AutoPack = false
	if m.run(4, time.Second); b.Pack != 1 {
		t.Errorf("the pack is %d", b.Pack)
	}
}

func TestOneHardBoardIsSoonForgotten(t *testing.T) {
	var m model
	b := m.submit(1e9, easy)
	m.run(1, time.Second)
	b.Effort.Searches++
	b.Effort.Time += time.Minute
	if m.run(1, 2*time.Second); b.Pack != largestPack {
		t.Errorf("the pack is %d", b.Pack)
	}
}

func TestBatchesShareTimeAndNotTasks(t *testing.T) {
	for _, costs := range [][2]time.Duration{{hard, hard / 10}, {hard, easy}, {easy, hard}, {10 * time.Second, easy}} {
		var m model
		first := m.submit(1e9, costs[0])
		m.run(4, time.Minute) // which the later batch is not owed
		first.had = 0
		second := m.submit(1e9, costs[1])
		m.run(4, 10*time.Minute)
		if share := first.had.Seconds() / (first.had + second.had).Seconds(); share < 0.45 || share > 0.55 {
			t.Errorf("with jobs of %v, the batches had %v and %v", costs, first.had, second.had)
		}
	}
}

func TestAShortBatchNeedsNoRoom(t *testing.T) {
	var m model
	m.submit(1e6, hard)
	small := m.submit(20, hard)
	m.survey()
	if grants := m.accounts.share(0, mostOffers); len(grants) != 1 || grants[0].ID != small.ID || !grants[0].short || grants[0].tasks < 20 {
		t.Errorf("the grants are %+v", grants)
	}
}

func TestOnlyAQueueThatHoldsUpARivalIsRecalled(t *testing.T) {
	var m model
	slow := m.submit(1e6, time.Minute)
	m.run(fewestOffers, time.Minute)
	recalled := func() accounts {
		m.survey()
		return m.accounts.tooFarAhead(1)
	}
	if len(recalled()) != 0 {
		t.Error("a batch that is alone was recalled")
	}
	m.submit(20, easy)
	if len(recalled()) != 0 {
		t.Error("it was recalled for a batch that goes first anyway")
	}
	m.submit(1000, easy)
	if got := recalled(); len(got) != 1 || got[0].ID != slow.ID {
		t.Errorf("%d batches were recalled", len(got))
	}
}

// A case that forks stays one case, however much work its parts are.
func TestABatchThatKeepsForkingDoesNotKeepGoingFirst(t *testing.T) {
	forking := &account{mean: hard}
	forking.Record = batch.Record{Total: 1, Sealed: true, Pack: 1}
	forking.Jobs = 10
	if !forking.isShort() {
		t.Error("half a second of parts is not short")
	}
	if forking.Jobs = 100; forking.isShort() {
		t.Error("five seconds of parts are short")
	}
	forking.Jobs = 10
	if forking.used = 2 * shortTime; forking.isShort() {
		t.Error("a batch that is two seconds ahead of another is short")
	}
	forking.used = 0
	if forking.OldestClaim = 2 * shortTime; forking.isShort() {
		t.Error("a batch with a part that has run for two seconds is short")
	}
}

func TestPacksGrowWithTheClusterButLeaveEverySlotWork(t *testing.T) {
	for _, row := range []struct {
		slots int
		left  int64
		want  int
	}{{2, 1e6, 1}, {1000, 1e6, 4}, {1000, 9000, 2}, {1000, 3000, 1}} {
		a := &account{mean: 500 * time.Millisecond, slots: row.slots}
		a.Record = batch.Record{Total: row.left, AutoPack: true, Effort: batch.Effort{Searches: leastSample}}
		if got := a.suitablePack(); got != row.want {
			t.Errorf("%d jobs on %d slots: a pack of %d, want %d", row.left, row.slots, got, row.want)
		}
	}
}
