// Package queue carries tasks through Redis, with asynq. Nothing that it holds
// is the only copy.
package queue

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/fangems/fangems/internal/cluster/outage"
	"github.com/fangems/fangems/internal/db/address"
)

const networkTimeout = 3 * time.Second

// ErrFull is wrapped by the error for a Redis that has reached its maxmemory.
var ErrFull = errors.New("no room for tasks")

// Options are a Redis URL that has been read.
type Options struct{ redis redis.Options }

// ParseURL reads a redis://, rediss:// or unix:// URL. An empty one means the default.
func ParseURL(url string) (Options, error) {
	o, err := redis.ParseURL(cmp.Or(url, address.DefaultRedis))
	if err != nil || address.Ambiguous(url) {
		return Options{}, address.Malformed("Redis", "redis://USER:PASSWORD@HOST:6379/0 (rediss:// for TLS)")
	}
	o.DialTimeout = cmp.Or(o.DialTimeout, networkTimeout)
	o.ReadTimeout = cmp.Or(o.ReadTimeout, networkTimeout)
	// Callers back off themselves, and a dequeue is not safe to repeat.
	o.MaxRetries = cmp.Or(o.MaxRetries, -1)
	o.DialerRetries = 1
	o.PoolSize = cmp.Or(o.PoolSize, 2*mostConnections) // a push leaves some for other calls
	o.ContextTimeoutEnabled = true
	o.DisableIdentity = true
	o.Protocol = cmp.Or(o.Protocol, 2)
	o.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	return Options{*o}, nil
}

func (o Options) connect() *redis.Client {
	return redis.NewClient(&o.redis)
}

// A Queue is one installation's asynq queue. It is safe for concurrent use.
type Queue struct {
	Name    string
	Outages *outage.Monitor

	options Options
	client  *redis.Client
	log     *slog.Logger
}

// New connects only when it has to. Outages are reported to log.
func New(options Options, installation string, log *slog.Logger) *Queue {
	return &Queue{
		Name:    "fangems-" + installation,
		Outages: outage.NewMonitor("Redis", log),
		options: options,
		client:  options.connect(),
		log:     log,
	}
}

// Close closes the connections.
func (q *Queue) Close() {
	_ = q.client.Close() // fails only if it is closed already
}

// Ping fails with a message that says what to do.
func (q *Queue) Ping(ctx context.Context) error {
	err := q.client.Ping(ctx).Err()
	if err == nil || errors.Is(ctx.Err(), context.Canceled) {
		return err
	}
	if errors.As(err, new(redis.Error)) {
		return &address.ServerError{Service: "Redis", Place: q.options.redis.Addr, Refused: true, Err: err}
	}
	if errors.As(err, new(*tls.CertificateVerificationError)) {
		return fmt.Errorf("cannot trust Redis at %s: %w; on Linux, SSL_CERT_FILE names a private authority's certificate", q.options.redis.Addr, err)
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		err = cause.Err
	}
	return &address.ServerError{Service: "Redis", Place: q.options.redis.Addr, Err: err}
}

// Probe checks that Redis accepts writes, which taking a task needs.
func (q *Queue) Probe(ctx context.Context) error {
	// The key never exists, so nothing is written.
	err := q.client.SetXX(ctx, q.key("probe"), "", 0).Err()
	if redis.IsOOMError(err) {
		return fmt.Errorf("%w: %w", ErrFull, err)
	}
	return err
}

// DropNewest removes the newest quarter of the pending tasks, which the
// dispatcher will replace. A full Redis refuses dequeues too, so one that the
// tasks themselves have filled would otherwise never empty.
func (q *Queue) DropNewest(ctx context.Context) error {
	contents, err := q.Contents(ctx)
	if err != nil {
		return err
	}
	quarter := (len(contents.Pending) + 3) / 4
	return q.Remove(ctx, contents.Pending[:quarter])
}

// Check is [Queue.Ping], and warns of a server that may evict tasks.
func (q *Queue) Check(ctx context.Context) error {
	if err := q.Ping(ctx); err != nil {
		return err
	}
	// Hosted servers often forbid CONFIG. One that forbids INFO too gets no warning.
	for line := range strings.Lines(q.client.Info(ctx, "memory").Val()) {
		if policy, ok := strings.CutPrefix(strings.TrimSpace(line), "maxmemory_policy:"); ok && policy != "noeviction" {
			q.log.Warn("Redis may evict tasks, which then have to be replaced: set maxmemory-policy to noeviction", "policy", policy)
		}
	}
	return nil
}
