package queue_test

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/queue"
	"github.com/fangems/fangems/test/kit/clustertest"
	"github.com/fangems/fangems/test/kit/testserver"
)

func TestMain(m *testing.M) { clustertest.Main(m) }

var check = clustertest.Check

type fixture struct {
	empties atomic.Int64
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
	f.push(tasks)
	return f
}

// push leaves tasks numbered from 1 in that order.
func (f *fixture) push(n int) {
	tasks := make([]wire.Task, n)
	for i := range tasks {
		tasks[i] = wire.Task{ID: wire.TaskID(1 + i), Jobs: []wire.Job{{Board: make([]byte, 2000)}}}
	}
	for some := range slices.Chunk(tasks, 16) {
		check(f.t, f.Push(f.t.Context(), some))
	}
}

func (f *fixture) Handle(d queue.Delivery) {
	select {
	case f.delivered <- d.Task.ID:
	case <-f.t.Context().Done():
	}
}

func (f *fixture) Empty() { f.empties.Add(1) }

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
	const n = 700 // more than one script's worth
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
	clustertest.Await(t, "word of the empty queue", func() bool { return f.empties.Load() > 0 })
	clustertest.Await(t, "the acknowledgements", func() bool { info := f.info(); return info.Size == 0 && info.ProcessedTotal == n-1 })
}

func TestALargePushDeliversEachTaskOnce(t *testing.T) {
	f := newFixture(t, 0)
	tasks := make([]wire.Task, 3000)
	want := make([]wire.TaskID, len(tasks))
	for i := range tasks {
		want[i] = wire.TaskID(1 + i)
		tasks[i] = wire.Task{ID: want[i], Jobs: []wire.Job{{}}}
	}
	check(t, f.Push(t.Context(), tasks))
	contents, err := f.Contents(t.Context())
	check(t, err)
	if got := slices.Sorted(slices.Values(contents.Pending)); !slices.Equal(got, want) {
		t.Errorf("the pending tasks are %v", got)
	}
}

func TestConsumerPausesWhileRedisRefuses(t *testing.T) {
	f := newFixture(t, 1)
	check(t, f.redis.ConfigSet(t.Context(), "maxmemory", "1").Err())
	refusals := func() (n int) {
		_, err := fmt.Sscanf(f.redis.InfoMap(t.Context(), "stats").Item("Stats", "total_error_replies"), "%d", &n)
		check(t, err)
		return n
	}
	start := time.Now()
	f.consume()
	clustertest.Await(t, "some refusals", func() bool { return refusals() >= 30 })
	// A busy machine only makes this longer.
	if took := time.Since(start); took < 300*time.Millisecond {
		t.Errorf("Redis refused %d commands in %v", refusals(), took)
	}
	check(t, f.redis.ConfigSet(t.Context(), "maxmemory", "0").Err())
	<-f.delivered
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

func TestPushAfterAFlush(t *testing.T) {
	f := newFixture(t, 3)
	check(t, f.redis.FlushAll(t.Context()).Err())
	check(t, f.redis.ScriptFlush(t.Context()).Err())
	f.push(5)
	if f.info().Pending != 5 {
		t.Errorf("asynq sees %+v", f.info())
	}
}

func TestRedisThatTasksHaveFilledStillEmpties(t *testing.T) {
	f := newFixture(t, 2000)
	check(t, f.redis.ConfigSet(t.Context(), "maxmemory", "4mb").Err())
	if err := f.Probe(t.Context()); !errors.Is(err, queue.ErrFull) {
		t.Fatalf("the probe of a full Redis gave %v", err)
	}
	clustertest.Await(t, "room", func() bool {
		check(t, f.DropNewest(t.Context()))
		return f.Probe(t.Context()) == nil
	})
	f.consume()
	if id := <-f.delivered; id != 1 {
		t.Errorf("task %d came first", id)
	}
}
