package queue

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/internal/db/address"
)

// presenceLife outlasts a failed probe and the heartbeat that tells of it, so a
// worker that says it can use Redis is present there.
const presenceLife = 15 * time.Second

// ErrFull is wrapped by the error for a Redis that has reached its maxmemory.
var ErrFull = errors.New("no room for tasks")

// probeScript runs each command that a task's life needs, on a key that it
// leaves empty. A full Redis refuses only a script's first write, so that one
// needs memory, as a dequeue's does.
const probeScript = `
	local key = KEYS[1]
	for _, call in ipairs({
		{"SET", key, 0}, {"INCR", key}, {"GET", key}, {"EXISTS", key}, {"DEL", key},
		{"HSET", key, 0, 0}, {"HGET", key, 0}, {"HDEL", key, 0},
		{"LPUSH", key, 0}, {"RPUSH", key, 0}, {"RPOPLPUSH", key, key}, {"LRANGE", key, 0, 0}, {"LREM", key, 0, 0},
		{"ZADD", key, 0, 0}, {"ZREM", key, 0}, {"EXPIREAT", key, 0},
	}) do
		redis.call(unpack(call))
	end
	return 1`

var probeDigest = redis.NewScript(probeScript).Hash()

// Probe checks that tasks can go in and come out, and otherwise says why not. A
// PING would not do: a replica, a Sentinel and a user with no rights all answer it.
func (q *Queue) Probe(ctx context.Context) error {
	pipe := q.client.Pipeline()
	q.register(ctx, pipe)
	pipe.Eval(ctx, probeScript, []string{q.key("probe")})
	pipe.EvalSha(ctx, probeDigest, []string{q.key("probe")}) // asynq uses both
	_, err := pipe.Exec(ctx)
	return q.explain(err)
}

// Check is [Queue.Probe] for a process that is starting. It lets a full Redis
// pass, since workers make room, and warns of one that may evict tasks.
func (q *Queue) Check(ctx context.Context) error {
	if err := q.Probe(ctx); err != nil && !errors.Is(err, ErrFull) {
		return err
	}
	// Hosted servers often forbid CONFIG. One that forbids INFO too gets no warning.
	policy := q.client.InfoMap(ctx, "memory").Item("Memory", "maxmemory_policy")
	if policy != "" && policy != "noeviction" {
		q.log.Warn("Redis may evict tasks, which then have to be replaced: set maxmemory-policy to noeviction", "policy", policy)
	}
	return nil
}

// Announce shows for some seconds that a worker uses this Redis. Addresses
// cannot show it: one server has many, and "localhost" names many servers.
func (q *Queue) Announce(ctx context.Context, worker string) error {
	return q.explain(q.client.Set(ctx, q.key("worker:"+worker), "", presenceLife).Err())
}

// IsPresent reports whether a worker has lately announced itself in this Redis.
func (q *Queue) IsPresent(ctx context.Context, worker string) (bool, error) {
	n, err := q.client.Exists(ctx, q.key("worker:"+worker)).Result()
	return n > 0, q.explain(err)
}

// explain adds the place to an error of go-redis, and what to do about it.
func (q *Queue) explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	if errors.As(err, new(redis.Error)) {
		return &address.ServerError{Service: "Redis", Place: q.Place, Refused: true, Err: explainRefusal(err)}
	}
	if errors.As(err, new(*tls.CertificateVerificationError)) {
		err = fmt.Errorf("%w; on Linux, SSL_CERT_FILE names a private authority's certificate", err)
		return &address.ServerError{Service: "Redis", Place: q.Place, Refused: true, Err: err}
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		err = cause.Err
	}
	return &address.ServerError{Service: "Redis", Place: q.Place, Err: err}
}

// explainRefusal goes by the reply's words, since a script passes on an error without its kind.
func explainRefusal(err error) error {
	says := func(words string) bool { return strings.Contains(err.Error(), words) }
	switch {
	case errors.Is(err, redis.Nil):
		return errors.New("the Sentinels know no master of that name")
	case says("OOM "):
		return fmt.Errorf("%w: %w", ErrFull, err)
	case says("READONLY "), says("MASTERDOWN "):
		return fmt.Errorf("it is a replica: give the URL of its master, or of their Sentinels (%w)", err)
	case says("MOVED "), says("CLUSTERDOWN "), says("in cluster mode"):
		return fmt.Errorf("it is a node of a Redis Cluster: use a single server, or Sentinel (%w)", err)
	case says("NOPERM "), says("user executing the script"), says("ACL failure"):
		return fmt.Errorf("its user lacks a right, such as to run scripts: docs/redis.md lists them (%w)", err)
	case says("unknown command"):
		return fmt.Errorf("it lacks a command that the queue needs; if it is a Sentinel, write %sHOST:PORT?master=NAME (%w)", sentinelScheme, err)
	}
	return err
}
