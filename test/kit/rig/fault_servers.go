//go:build linux

package rig

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/outage"
)

// An outageStart begins an outage, and returns what ends it.
type outageStart func(context.Context, *Trial) (end func() error, err error)

// lasting holds an outage, and times the recovery from its end.
func lasting(begin outageStart) strike {
	return func(ctx context.Context, t *Trial, hold time.Duration) (time.Duration, error) {
		end, err := begin(ctx, t)
		if err != nil {
			return 0, err
		}
		outage.Sleep(ctx, hold)
		if err := end(); err != nil {
			return 0, err
		}
		return t.recovery(ctx, nil)
	}
}

// felt is [lasting], held from when a worker has reported the outage.
func felt(begin outageStart) strike {
	return lasting(func(ctx context.Context, t *Trial) (func() error, error) {
		end, err := begin(ctx, t)
		if err != nil {
			return nil, err
		}
		return end, Until(ctx, "a worker reports the outage", func() bool {
			for _, w := range t.workers {
				if log := w.Stderr.String(); strings.Count(log, " is unavailable") > strings.Count(log, ` is back" after=`) {
					return true
				}
			}
			return false
		})
	})
}

func crashRedis(_ context.Context, t *Trial) (func() error, error) {
	t.Redis.Crash()
	return t.Redis.Start, nil
}

func crashPostgres(_ context.Context, t *Trial) (func() error, error) {
	t.Postgres.Crash()
	return t.Postgres.Start, nil
}

func crashBoth(_ context.Context, t *Trial) (func() error, error) {
	t.Redis.Crash()
	t.Postgres.Crash()
	return func() error { return errors.Join(t.Redis.Start(), t.Postgres.Start()) }, nil
}

func fillPostgres(ctx context.Context, t *Trial) (func() error, error) {
	return func() error { return t.Postgres.FreeDisk(ctx) }, t.Postgres.FillDisk(ctx)
}

func lockPostgres(ctx context.Context, t *Trial) (func() error, error) {
	return func() error { return t.Postgres.SetReadOnly(ctx, false) }, t.Postgres.SetReadOnly(ctx, true)
}

func flushRedis(ctx context.Context, t *Trial, _ time.Duration) (time.Duration, error) {
	if err := errors.Join(t.redis.FlushAll(ctx).Err(), t.redis.ScriptFlush(ctx).Err()); err != nil {
		return 0, err
	}
	return t.recovery(ctx, nil)
}

func (t *Trial) limitRedis(ctx context.Context, policy string, bytes int) error {
	return errors.Join(t.redis.ConfigSet(ctx, "maxmemory-policy", policy).Err(), t.redis.ConfigSet(ctx, "maxmemory", strconv.Itoa(bytes)).Err())
}

func fillRedis(ctx context.Context, t *Trial) (func() error, error) {
	return func() error { return t.limitRedis(ctx, "noeviction", 0) }, t.limitRedis(ctx, "noeviction", 1)
}

// evict lowers Redis's limit until it has thrown keys away.
func evict(ctx context.Context, t *Trial) (func() error, error) {
	figure := func(section, name string) int {
		n, _ := strconv.Atoi(t.redis.InfoMap(ctx).Item(section, name))
		return n
	}
	before := figure("Stats", "evicted_keys")
	return func() error { return t.limitRedis(ctx, "noeviction", 0) }, Until(ctx, "Redis evicts keys", func() bool {
		return t.limitRedis(ctx, "allkeys-random", figure("Memory", "used_memory")*9/10) == nil && figure("Stats", "evicted_keys") > before
	})
}

func cut(link func(*Trial) *Link) outageStart {
	return func(_ context.Context, t *Trial) (func() error, error) {
		link(t).Cut()
		return link(t).Mend, nil
	}
}

func silence(link func(*Trial) *Link) outageStart {
	return func(_ context.Context, t *Trial) (func() error, error) {
		link(t).Silence()
		return link(t).Mend, nil
	}
}

func slow(link func(*Trial) *Link, usual time.Duration) outageStart {
	return func(_ context.Context, t *Trial) (func() error, error) {
		link(t).Delay(2 * time.Second)
		return func() error { link(t).Delay(usual); return nil }, nil
	}
}

// damageTasks spoils the next tasks in Redis: some so that the worker cannot
// decode them, and some so that not even asynq can.
func damageTasks(ctx context.Context, t *Trial, _ time.Duration) (time.Duration, error) {
	const script = `
		local ids = redis.call("LRANGE", ARGV[1] .. "pending", -4, -1)
		for i, id in ipairs(ids) do
			local key = ARGV[1] .. "t:" .. id
			local message = string.gsub(redis.call("HGET", key, "msg") or "", "search:v", "search:?")
			redis.call("HSET", key, "msg", i % 2 == 0 and message or "\255\255\255")
		end
		return ids`
	var damaged []string
	if err := Until(ctx, "there are tasks to damage", func() bool {
		damaged, _ = t.redis.Eval(ctx, script, nil, "asynq:{"+t.queue.Name+"}:").StringSlice()
		return len(damaged) > 0
	}); err != nil {
		return 0, err
	}
	start := time.Now()
	err := Until(ctx, "the damaged tasks have left the queue", func() bool {
		contents, err := t.queue.Contents(ctx)
		return err == nil && !slices.ContainsFunc(contents.Pending, func(id wire.TaskID) bool { return slices.Contains(damaged, id.String()) })
	})
	if err == nil {
		_, err = t.recovery(ctx, nil)
	}
	return time.Since(start), err
}
