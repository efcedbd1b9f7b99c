package queue_test

import (
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/internal/cluster/queue"
	"github.com/fangems/fangems/internal/cluster/wire"
	"github.com/fangems/fangems/test/kit/clustertest"
	"github.com/fangems/fangems/test/kit/testserver"
)

func TestMain(m *testing.M) { clustertest.Main(m) }

var check = clustertest.Check

type fixture struct {
	*queue.Queue
	t         *testing.T
	redis     *redis.Client
	inspector *asynq.Inspector
	delivered chan wire.TaskID
}

// newFixture pushes tasks numbered from 1.
func newFixture(t *testing.T, tasks int) *fixture {
	t.Parallel()
	server := testserver.NewRedis(t)
	options, err := queue.ParseURL(server.URL())
	check(t, err)
	f := &fixture{Queue: queue.New(options, "test", slog.New(slog.DiscardHandler)), t: t,
		redis: redis.NewClient(&redis.Options{Addr: server.Addr()}), delivered: make(chan wire.TaskID)}
	f.inspector = asynq.NewInspectorFromRedisClient(f.redis)
	t.Cleanup(func() { f.Close(); check(t, f.redis.Close()) })
	f.push(queue.Back, 1, tasks)
	return f
}

func (f *fixture) push(end queue.End, first, n int) {
	tasks := make([]wire.Task, n)
	for i := range tasks {
		tasks[i] = wire.Task{ID: wire.TaskID(first + i), Jobs: []wire.Job{{Board: make([]byte, 2000)}}}
	}
	check(f.t, f.Push(f.t.Context(), end, tasks))
}

func (f *fixture) Handle(d queue.Delivery) {
	select {
	case f.delivered <- d.Task.ID:
	case <-f.t.Context().Done():
	}
}

func (f *fixture) Idle(bool)        {}
func (f *fixture) TooOld(err error) { f.t.Error(err) }

func (f *fixture) consume() {
	consumer, err := f.Consume(1, f)
	check(f.t, err)
	f.t.Cleanup(consumer.Close)
}

func (f *fixture) info() *asynq.QueueInfo {
	info, err := f.inspector.GetQueueInfo(f.Name)
	check(f.t, err)
	return info
}

func TestTasksArriveInOrderAndAreAcknowledged(t *testing.T) {
	const n = 700 // more than one round trip's worth
	f := newFixture(t, n)
	check(t, f.Promote(t.Context(), []wire.TaskID{600, 9999, 3}))
	check(t, f.Remove(t.Context(), []wire.TaskID{2}))
	if pending := f.info().Pending; pending != n-1 {
		t.Errorf("asynq counts %d pending tasks", pending)
	}
	f.consume()
	got := make([]wire.TaskID, n-1)
	for i := range got {
		got[i] = <-f.delivered
	}
	if !slices.Equal(got[:4], []wire.TaskID{600, 3, 1, 4}) || !slices.IsSorted(got[2:]) {
		t.Errorf("the order is %v", got)
	}
	clustertest.Await(t, "the acknowledgements", func() bool { info := f.info(); return info.Size == 0 && info.ProcessedTotal == n-1 })
}

func TestQuickTasksAreFetchedAheadAndNotHoarded(t *testing.T) {
	const n, taken = 3000, 2001
	f := newFixture(t, n)
	f.consume()
	for want := wire.TaskID(1); want < taken; want++ {
		if got := <-f.delivered; got != want {
			t.Fatalf("task %d came in place of %d", got, want)
		}
	}
	// The one slot is now stuck on a task, as on a hard board.
	clustertest.Await(t, "the stock to go back", func() bool {
		info := f.info()
		return info.Active == 1 && info.Pending == n-taken && info.ProcessedTotal == taken-1
	})
	if stats := f.redis.Info(t.Context(), "commandstats").Val(); !strings.Contains(stats, "cmdstat_lmove") {
		t.Errorf("no task was fetched ahead:\n%s", stats)
	}
	contents, err := f.Contents(t.Context())
	if slices.Reverse(contents.Pending); err != nil || !slices.IsSorted(contents.Pending) || contents.Active[0] != taken {
		t.Errorf("the contents are %+v: %v", contents, err)
	}
}

func TestContentsAgreeWithAsynq(t *testing.T) {
	f := newFixture(t, 3)
	f.consume()
	clustertest.Await(t, "a dequeue", func() bool { return f.info().Active == 1 })
	if c, err := f.Contents(t.Context()); err != nil || !slices.Equal(c.Active, []wire.TaskID{1}) || !slices.Equal(c.Pending, []wire.TaskID{3, 2}) {
		t.Errorf("the contents are %+v: %v", c, err)
	}
	check(t, f.redis.Del(t.Context(), "asynq:{fangems-test}:t:2").Err())
	if intact, err := f.Intact(t.Context(), []wire.TaskID{2, 3}); err != nil || !slices.Equal(intact, []wire.TaskID{3}) {
		t.Errorf("%v are intact: %v", intact, err)
	}
	check(t, f.Remove(t.Context(), []wire.TaskID{1, 2, 3}))
	if keys := f.redis.Keys(t.Context(), "asynq:{fangems-test}:*").Val(); len(keys) > 0 {
		t.Errorf("%v are left", keys)
	}
}

func TestPushToTheFront(t *testing.T) {
	f := newFixture(t, 0)
	f.push(queue.Back, 701, 2)
	check(t, f.redis.ScriptFlush(t.Context()).Err())
	f.push(queue.Front, 1, 700)
	contents, err := f.Contents(t.Context())
	if slices.Reverse(contents.Pending); err != nil || len(contents.Pending) != 702 || !slices.IsSorted(contents.Pending) {
		t.Errorf("the order is %v: %v", contents.Pending, err)
	}
}

func TestPushAfterAFlush(t *testing.T) {
	f := newFixture(t, 3)
	check(t, f.redis.FlushAll(t.Context()).Err())
	check(t, f.redis.ScriptFlush(t.Context()).Err())
	if f.push(queue.Back, 1, 5); f.info().Pending != 5 {
		t.Errorf("asynq sees %+v", f.info())
	}
}

func TestRedisThatTasksHaveFilledStillEmpties(t *testing.T) {
	f := newFixture(t, 2000)
	check(t, f.redis.ConfigSet(t.Context(), "maxmemory", "4mb").Err())
	if f.redis.Set(t.Context(), "probe", 1, 0).Err() == nil {
		t.Fatal("Redis is not full")
	}
	f.consume()
	if id := <-f.delivered; id != 1 {
		t.Errorf("task %d came first", id)
	}
}
