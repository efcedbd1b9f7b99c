package queue

import (
	"context"
	"fmt"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/internal/cluster/wire"
)

// This file does what asynq's Inspector cannot: it lists tasks without copying
// them, reorders them, and removes active ones. It alone knows asynq's keys,
// and its tests hold them against the Inspector.

func (q *Queue) key(name string) string { return "asynq:{" + q.Name + "}:" + name }

// Tasks join the pending list on the left, and leave it on the right.
func (q *Queue) pendingKey() string { return q.key("pending") }

// isDequeue and isAck tell two of asynq's scripts by the keys that they are given.
func (q *Queue) isDequeue(keys []string) bool { return len(keys) > 0 && keys[0] == q.pendingKey() }

func (q *Queue) isAck(keys []string) bool {
	return len(keys) == 5 && keys[0] == q.key("active") && keys[4] == q.key("processed")
}

// takeScript dequeues up to ARGV[3] tasks, and returns the ID and the message of
// each. Its other keys and arguments are those of asynq's own dequeue.
const takeScript = `
	local taken = {}
	if redis.call("EXISTS", KEYS[2]) == 1 then return taken end
	for _ = 1, ARGV[3] do
		local id = redis.call("LMOVE", KEYS[1], KEYS[3], "RIGHT", "LEFT")
		if not id then break end
		local message = redis.call("HGET", ARGV[2] .. id, "msg")
		if message then
			redis.call("HSET", ARGV[2] .. id, "state", "active")
			redis.call("ZADD", KEYS[4], ARGV[1], id)
			taken[#taken + 1], taken[#taken + 2] = id, message
		end
	end
	return taken`

// giveBack adds to a trip the return of active tasks to the front of the queue, in the order given.
func (q *Queue) giveBack(ctx context.Context, pipe redis.Pipeliner, ids []string) {
	const script = `
		for i = #ARGV, 2, -1 do
			if redis.call("LREM", KEYS[2], 1, ARGV[i]) == 1 then
				redis.call("ZREM", KEYS[3], ARGV[i])
				redis.call("HSET", ARGV[1] .. ARGV[i], "state", "pending")
				redis.call("RPUSH", KEYS[1], ARGV[i])
			end
		end
		return {}`
	pipe.Eval(ctx, script, []string{q.pendingKey(), q.key("active"), q.key("lease")}, append([]string{q.key("t:")}, ids...))
}

// Contents are the tasks that Redis lists at one moment.
type Contents struct {
	Pending []wire.TaskID
	Active  []wire.TaskID // taken by a worker, which may be dead
}

// Contents lists the queue.
func (q *Queue) Contents(ctx context.Context) (Contents, error) {
	// A task that moves between the two reads is in both, and never in neither.
	pipe := q.client.Pipeline()
	pending, active := pipe.LRange(ctx, q.pendingKey(), 0, -1), pipe.LRange(ctx, q.key("active"), 0, -1)
	if _, err := pipe.Exec(ctx); err != nil {
		return Contents{}, fmt.Errorf("list the tasks in Redis: %w", err)
	}
	return Contents{Pending: parseIDs(pending.Val()), Active: parseIDs(active.Val())}, nil
}

func parseIDs(names []string) []wire.TaskID {
	ids := make([]wire.TaskID, 0, len(names))
	for _, name := range names {
		if id := wire.ParseTaskID(name); id != 0 {
			ids = append(ids, id)
		}
	}
	return ids
}

// Intact returns those of some tasks whose bodies are there. Eviction can take
// a body and leave its ID in the list.
func (q *Queue) Intact(ctx context.Context, ids []wire.TaskID) ([]wire.TaskID, error) {
	const script = `
		local intact = {}
		for i = 2, #ARGV do
			if redis.call("EXISTS", ARGV[1] .. ARGV[i]) == 1 then intact[#intact + 1] = ARGV[i] end
		end
		return intact`
	intact, err := q.each(ctx, script, ids)
	if err != nil {
		return nil, fmt.Errorf("check the tasks in Redis: %w", err)
	}
	return intact, nil
}

// Promote moves pending tasks to the front of the queue, in the order given.
func (q *Queue) Promote(ctx context.Context, ids []wire.TaskID) error {
	const script = `
		for i = 2, #ARGV do
			if redis.call("LREM", KEYS[1], 1, ARGV[i]) == 1 then redis.call("RPUSH", KEYS[1], ARGV[i]) end
		end
		return {}`
	ids = slices.Clone(ids)
	slices.Reverse(ids)
	if _, err := q.each(ctx, script, ids); err != nil {
		return fmt.Errorf("reorder the tasks in Redis: %w", err)
	}
	return nil
}

// Remove takes tasks out, pending or active. It works while Redis is full.
func (q *Queue) Remove(ctx context.Context, ids []wire.TaskID) error {
	const script = `
		for i = 2, #ARGV do
			redis.call("DEL", ARGV[1] .. ARGV[i])
			if redis.call("LREM", KEYS[2], 1, ARGV[i]) == 0 then redis.call("LREM", KEYS[1], 1, ARGV[i]) end
			redis.call("ZREM", KEYS[3], ARGV[i])
		end
		return {}`
	if _, err := q.each(ctx, script, ids); err != nil {
		return fmt.Errorf("remove tasks from Redis: %w", err)
	}
	return nil
}

// shed drops the newest quarter of the pending tasks, which the dispatcher will
// replace. A full Redis refuses dequeues too, so one that the tasks themselves
// have filled would never empty.
func (q *Queue) shed(ctx context.Context) {
	newest := q.client.LRange(ctx, q.pendingKey(), 0, q.client.LLen(ctx, q.pendingKey()).Val()/4).Val()
	_ = q.Remove(ctx, parseIDs(newest)) // the next dequeue tries again
}

// each runs a script over IDs, a few hundred at a time so that dequeues get
// their turn, and gathers the IDs that it returns.
func (q *Queue) each(ctx context.Context, script string, ids []wire.TaskID) (returned []wire.TaskID, err error) {
	for some := range slices.Chunk(ids, commandsPerTrip) {
		args := []any{q.key("t:")}
		for _, id := range some {
			args = append(args, id.String())
		}
		names, err := redis.NewScript(script).Run(ctx, q.client, []string{q.pendingKey(), q.key("active"), q.key("lease")}, args...).StringSlice()
		if err != nil {
			return nil, err
		}
		returned = append(returned, parseIDs(names)...)
	}
	return returned, nil
}
