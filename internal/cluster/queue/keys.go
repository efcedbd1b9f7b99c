package queue

import (
	"context"
	"fmt"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/internal/batch/wire"
)

// This file alone knows asynq's keys, for what its Inspector cannot do. Each
// method gives its reason, and the tests check each against the pinned asynq.

// idsPerScript keeps a script short, since Redis serves nobody else while one runs.
const idsPerScript = 512

func (q *Queue) key(name string) string { return "asynq:{" + q.Name + "}:" + name }

// register lists the queue among asynq's, as its client does before a push. The
// key lies outside the queue's hash slot, so a probe has to try it too.
func (q *Queue) register(ctx context.Context, pipe redis.Pipeliner) {
	pipe.SAdd(ctx, "asynq:queues", q.Name)
}

// Contents are the tasks that Redis lists at one moment.
type Contents struct {
	Pending []wire.TaskID // from the back of the queue to its front
	Active  []wire.TaskID // taken by a worker, which may be dead
}

// Contents lists the queue. The Inspector would fetch and decode every payload,
// and the dispatcher asks each second.
func (q *Queue) Contents(ctx context.Context) (Contents, error) {
	// A task that is taken between the two reads is in both, and never in neither.
	pipe := q.client.Pipeline()
	pending := pipe.LRange(ctx, q.key("pending"), 0, -1)
	active := pipe.LRange(ctx, q.key("active"), 0, -1)
	if _, err := pipe.Exec(ctx); err != nil {
		return Contents{}, q.explain(err)
	}
	return Contents{Pending: parseIDs(pending.Val()), Active: parseIDs(active.Val())}, nil
}

// Intact returns those of some tasks whose bodies are there. Eviction can take
// a body and leave its ID in the list. The Inspector needs round trips for each task.
func (q *Queue) Intact(ctx context.Context, ids []wire.TaskID) ([]wire.TaskID, error) {
	return q.runScript(ctx, "check the tasks in Redis", ids, `
		local intact = {}
		for i = 2, #ARGV do
			if redis.call("EXISTS", ARGV[1] .. ARGV[i]) == 1 then intact[#intact + 1] = ARGV[i] end
		end
		return intact`)
}

// Promote moves pending tasks to the front of the queue, in the order given.
// The Inspector cannot reorder tasks, and a server's queues and their priorities
// are fixed when it starts, so there cannot be one for each batch.
//
// It writes the list anew, since each move of one task would search all of it.
func (q *Queue) Promote(ctx context.Context, ids []wire.TaskID) error {
	_, err := q.runScriptOnce(ctx, "reorder the tasks in Redis", ids, `
		local listed, unplaced, order = redis.call("LRANGE", KEYS[1], 0, -1), {}, {}
		local function place(id)
			if unplaced[id] then order[#order + 1], unplaced[id] = id, nil end
		end
		for i = 1, #listed do unplaced[listed[i]] = true end
		for i = 2, #ARGV do place(ARGV[i]) end
		for i = #listed, 1, -1 do place(listed[i]) end
		redis.call("DEL", KEYS[1])
		for i = 1, #order, 512 do redis.call("LPUSH", KEYS[1], unpack(order, i, math.min(i + 511, #order))) end
		return {}`)
	return err
}

// Remove takes tasks out, even while Redis is full. The Inspector refuses those
// that are active, as a dead worker's are, and those whose bodies were evicted.
func (q *Queue) Remove(ctx context.Context, ids []wire.TaskID) error {
	_, err := q.runScript(ctx, "remove tasks from Redis", ids, `
		for i = 2, #ARGV do
			redis.call("DEL", ARGV[1] .. ARGV[i])
			if redis.call("LREM", KEYS[2], 1, ARGV[i]) == 0 then redis.call("LREM", KEYS[1], 1, ARGV[i]) end
			redis.call("ZREM", KEYS[3], ARGV[i])
		end
		return {}`)
	return err
}

// runScript runs a script on some of the IDs at a time, and gathers those that it returns.
func (q *Queue) runScript(ctx context.Context, step string, ids []wire.TaskID, script string) ([]wire.TaskID, error) {
	var returned []wire.TaskID
	for some := range slices.Chunk(ids, idsPerScript) {
		more, err := q.runScriptOnce(ctx, step, some, script)
		if err != nil {
			return nil, err
		}
		returned = append(returned, more...)
	}
	return returned, nil
}

// runScriptOnce gives a script as KEYS the pending list, the active list and the
// leases. Its ARGV are the prefix of the bodies' keys, and then the IDs.
func (q *Queue) runScriptOnce(ctx context.Context, step string, ids []wire.TaskID, script string) ([]wire.TaskID, error) {
	keys := []string{q.key("pending"), q.key("active"), q.key("lease")}
	args := []any{q.key("t:")}
	for _, id := range ids {
		args = append(args, id.String())
	}
	names, err := redis.NewScript(script).Run(ctx, q.client, keys, args...).StringSlice()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", step, err)
	}
	return parseIDs(names), nil
}

// parseIDs leaves out the tasks of other programs.
func parseIDs(names []string) []wire.TaskID {
	ids := make([]wire.TaskID, 0, len(names))
	for _, name := range names {
		if id := wire.ParseTaskID(name); id != 0 {
			ids = append(ids, id)
		}
	}
	return ids
}
