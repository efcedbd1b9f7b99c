package cluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/fangems/fangems/internal/db/redisdb"
	"github.com/fangems/fangems/internal/outage"
	"github.com/fangems/fangems/internal/wire"
)

const (
	// forever replaces asynq's default timeout of 30 minutes. The worker enforces the real limit.
	forever = 10 * 365 * 24 * time.Hour

	// asynq's client waits for the reply to each task, so a large push has several senders.
	tasksPerSender = 16
	mostSenders    = 16

	// messageID holds a task's ID, and the time of its offer by the clock of Postgres.
	messageID = "%d@%d"
)

// A Queue is an installation's asynq queues. Nothing that they hold is the only
// copy. It is safe for concurrent use.
type Queue struct {
	redisdb.Server
	Urgent, Ordinary string // the names of the queues of tasks, which are served in this order
	Outages          *outage.Monitor

	marks     string // the name of a queue that nobody serves
	redis     *redis.Client
	inspector *asynq.Inspector
	log       *slog.Logger
}

func newQueue(server redisdb.Server, installation string, log *slog.Logger) *Queue {
	name := "fangems-" + installation
	client := server.NewClient()
	return &Queue{
		Server:    server,
		Urgent:    name + "-urgent",
		Ordinary:  name,
		Outages:   outage.NewMonitor("Redis", log),
		marks:     name + "-marks",
		redis:     client,
		inspector: asynq.NewInspectorFromRedisClient(client),
		log:       log,
	}
}

func (q *Queue) close() {
	_ = q.redis.Close() // fails only if it is closed already
}

// newClient is called for each push. A client registers a queue only once, so
// an older one would not make up for a flush of Redis.
func (q *Queue) newClient() *asynq.Client { return asynq.NewClientFromRedisClient(q.redis) }

// Offer adds messages for tasks at the back of a queue, in roughly their order.
// After an error any of them may be there.
func (q *Queue) Offer(ctx context.Context, queue string, tasks []wire.Task, stamp time.Time) error {
	client := q.newClient()
	senders, ctx := errgroup.WithContext(ctx)
	senders.SetLimit(min(1+len(tasks)/tasksPerSender, mostSenders))
	for _, task := range tasks {
		senders.Go(func() error {
			message := asynq.NewTask(fmt.Sprintf("fangems:%s:v%d", task.Kind, wire.TaskVersion), task.Encode())
			id := fmt.Sprintf(messageID, task.ID, stamp.UnixMicro())
			// The dispatcher replaces what fails, so asynq must not retry it.
			_, err := client.EnqueueContext(ctx, message, asynq.Queue(queue), asynq.TaskID(id), asynq.MaxRetry(0), asynq.Timeout(forever))
			return err
		})
	}
	return q.Explain(senders.Wait())
}

// ParseMessageID reports false for a message that this version did not send.
func ParseMessageID(id string) (task wire.TaskID, stamp time.Time, ok bool) {
	var micros int64
	_, err := fmt.Sscanf(id, messageID, &task, &micros)
	return task, time.UnixMicro(micros), err == nil
}

// Head returns the stamp of the message at the front of a queue, or false if there is none.
func (q *Queue) Head(queue string) (stamp time.Time, ok bool, err error) {
	front, err := q.inspector.ListPendingTasks(queue, asynq.PageSize(1))
	if len(front) == 0 {
		return time.Time{}, false, q.explainUnlessAbsent(err)
	}
	_, stamp, _ = ParseMessageID(front[0].ID) // a stranger's stamp is older than any
	return stamp, true, nil
}

// Drop deletes every message that waits. A full Redis refuses dequeues too, so
// one that the tasks themselves have filled would otherwise never empty.
func (q *Queue) Drop() error {
	_, errUrgent := q.inspector.DeleteAllPendingTasks(q.Urgent)
	_, errOrdinary := q.inspector.DeleteAllPendingTasks(q.Ordinary)
	return errors.Join(errUrgent, errOrdinary)
}

// Tidy deletes the marks, and the messages of dead workers, which asynq would
// keep in its archive for 90 days. It fails for a queue that has never been used.
func (q *Queue) Tidy() error {
	_, errUrgent := q.inspector.DeleteAllArchivedTasks(q.Urgent)
	_, errOrdinary := q.inspector.DeleteAllArchivedTasks(q.Ordinary)
	_, errMarks := q.inspector.DeleteAllScheduledTasks(q.marks)
	return errors.Join(errUrgent, errOrdinary, errMarks)
}

// Mark leaves a name in Redis, as a task that never runs. That shows that tasks
// can go in, as a PING would not: a replica, a Sentinel and a user with no
// rights all answer it. And whoever finds the mark uses the same Redis, as
// addresses cannot show: one server has many, and "localhost" names many servers.
func (q *Queue) Mark(ctx context.Context, name string) error {
	mark := asynq.NewTask("fangems:mark", nil)
	_, err := q.newClient().EnqueueContext(ctx, mark, asynq.Queue(q.marks), asynq.TaskID(name), asynq.ProcessIn(forever))
	if errors.Is(err, asynq.ErrTaskIDConflict) {
		return nil
	}
	return q.Explain(err)
}

// IsMarked reports whether a name has been left in this Redis.
func (q *Queue) IsMarked(name string) (bool, error) {
	_, err := q.inspector.GetTaskInfo(q.marks, name)
	return err == nil, q.explainUnlessAbsent(err)
}

// Check says why Redis cannot carry tasks, if it cannot. It lets a full one
// pass, since workers make room.
func (q *Queue) Check(ctx context.Context) error {
	err := q.Mark(ctx, "check")
	if err == nil {
		_, _, err = q.Head(q.marks)
	}
	if errors.Is(err, redisdb.ErrFull) {
		return nil
	}
	return err
}

// WarnOfEviction logs a warning if Redis may evict tasks. Hosted servers often
// forbid CONFIG, and one that forbids INFO too gets no warning.
func (q *Queue) WarnOfEviction(ctx context.Context) {
	policy := q.redis.InfoMap(ctx, "memory").Item("Memory", "maxmemory_policy")
	if policy != "" && policy != "noeviction" {
		q.log.Warn("Redis may evict tasks, which then have to be replaced: set maxmemory-policy to noeviction", "policy", policy)
	}
}

func (q *Queue) explainUnlessAbsent(err error) error {
	if errors.Is(err, asynq.ErrQueueNotFound) || errors.Is(err, asynq.ErrTaskNotFound) {
		return nil
	}
	return q.Explain(err)
}
