//go:build linux

package rig

import (
	"context"
	"errors"
	"strconv"
	"syscall"
	"time"

	"github.com/fangems/fangems/test/kit/testserver"
)

func crashRedis(_ context.Context, t *Trial) (func() error, error) {
	t.Redis.Crash()
	return t.Redis.Start, nil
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

// demoteRedis makes Redis the replica of an empty server, and then a master again.
func demoteRedis(ctx context.Context, t *Trial) (func() error, error) {
	master, err := testserver.StartRedis()
	if err != nil {
		return nil, err
	}
	promote := func() error { return errors.Join(t.redis.ReplicaOf(ctx, "NO", "ONE").Err(), master.Close()) }
	return promote, t.redis.ReplicaOf(ctx, "127.0.0.1", master.Port()).Err()
}

func forbidScripts(ctx context.Context, t *Trial) (func() error, error) {
	allow := func() error { return t.redis.ACLSetUser(ctx, "default", "+@all").Err() }
	return allow, t.redis.ACLSetUser(ctx, "default", "-@scripting").Err()
}

// demoteDispatchersRedis leaves the dispatcher with a replica, while the other workers keep the master.
func demoteDispatchersRedis(ctx context.Context, t *Trial, _ time.Duration) (time.Duration, error) {
	replica, err := testserver.StartRedis("--replicaof", "127.0.0.1", t.Redis.Port())
	if err != nil {
		return 0, err
	}
	defer replica.Close()
	link, err := NewLink(t.Redis.URL())
	if err != nil {
		return 0, err
	}
	defer link.Cut()
	link.Delay(Pace)
	victim, err := t.installDispatcher(ctx, "--redis", link.URL)
	if err != nil {
		return 0, err
	}

	if err := link.Redirect(replica.Addr()); err != nil {
		return 0, err
	}
	took, err := t.recovery(ctx, victim)
	if err != nil {
		return 0, err
	}
	if err := stopWith(syscall.SIGTERM)(ctx, victim); err != nil {
		return 0, err
	}
	return took, t.replaceWorkers(ctx)
}

// installDispatcher replaces all the workers, and sees that the one with these flags has the lease.
func (t *Trial) installDispatcher(ctx context.Context, flags ...string) (*Process, error) {
	for _, w := range t.workers {
		if err := stopWith(syscall.SIGTERM)(ctx, w); err != nil {
			return nil, err
		}
	}
	first, err := t.startWorker(flags...)
	if err != nil {
		return nil, err
	}
	t.workers[0] = first
	if _, err := t.dispatcher(ctx, nil); err != nil {
		return nil, err
	}
	return first, t.replaceWorkers(ctx)
}

// damageTasks spoils the next tasks in Redis: some so that the worker cannot
// decode them, and some so that not even asynq can.
func damageTasks(ctx context.Context, t *Trial, _ time.Duration) (time.Duration, error) {
	const script = `
		local ids = redis.call("LRANGE", ARGV[1] .. "pending", -4, -1)
		for i, id in ipairs(ids) do
			local key = ARGV[1] .. "t:" .. id
			local message = string.gsub(redis.call("HGET", key, "msg") or "", "\5solve", "\5sieve")
			redis.call("HSET", key, "msg", i % 2 == 0 and message or "\255\255\255")
		end
		return ids`
	var damaged []string
	if err := Until(ctx, "there are tasks to damage", func() bool {
		damaged, _ = t.redis.Eval(ctx, script, nil, "asynq:{"+t.queue+"}:").StringSlice()
		return len(damaged) > 0
	}); err != nil {
		return 0, err
	}
	return t.recovery(ctx, nil)
}
