// Package redisdb connects to Redis, and explains what it refuses.
package redisdb

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/internal/db"
)

const (
	sentinelScheme = "redis-sentinel://"
	sentinelPort   = "26379"

	networkTimeout = 3 * time.Second
	// A link that fails in silence leaves idle connections dead, and finding out
	// would cost a timeout for each. They are dropped after longestIdle instead.
	longestIdle = 5 * time.Second
	// Callers back off themselves, and a dequeue is not safe to repeat.
	noRetries = -1
)

// A Server is a Redis URL that has been read.
type Server struct {
	Place     string // the server and the database, with no password
	NewClient func() *redis.Client
}

// ParseURL reads a redis://, rediss://, unix:// or redis-sentinel:// URL. An
// empty one means the default.
func ParseURL(text string) (Server, error) {
	parse := parseServerURL
	example := "redis://USER:PASSWORD@HOST:6379/0 (rediss:// for TLS)"
	if strings.HasPrefix(text, sentinelScheme) {
		parse = parseSentinelURL
		example = sentinelScheme + "USER:PASSWORD@HOST:26379,HOST:26379/0?master=NAME"
	}
	server, err := parse(cmp.Or(text, db.DefaultRedis))
	if err != nil || db.Ambiguous(text) {
		return Server{}, db.Malformed("Redis", example)
	}
	return server, nil
}

func parseServerURL(text string) (Server, error) {
	o, err := redis.ParseURL(text)
	if err != nil {
		return Server{}, err
	}
	o.DialTimeout = cmp.Or(o.DialTimeout, networkTimeout)
	o.ReadTimeout = cmp.Or(o.ReadTimeout, networkTimeout)
	o.ConnMaxIdleTime = cmp.Or(o.ConnMaxIdleTime, longestIdle)
	o.MaxRetries = cmp.Or(o.MaxRetries, noRetries)
	o.DialerRetries = 1
	o.ContextTimeoutEnabled = true
	o.DisableIdentity = true
	o.Protocol = cmp.Or(o.Protocol, 2)
	return Server{
		Place:     fmt.Sprintf("%s/%d", o.Addr, o.DB),
		NewClient: func() *redis.Client { return redis.NewClient(o) },
	}, nil
}

// parseSentinelURL reads asynq's spelling by way of go-redis's, since asynq's
// own parser drops the user, the database and the options.
func parseSentinelURL(text string) (Server, error) {
	sentinels, rest := cutHosts(strings.TrimPrefix(text, sentinelScheme))
	u, err := url.Parse("redis://" + rest)
	if err != nil {
		return Server{}, err
	}
	query := u.Query()
	query.Set("master_name", query.Get("master"))
	query.Del("master")
	query["addr"] = append(query["addr"], sentinels...)
	u.RawQuery = query.Encode()
	o, err := redis.ParseFailoverURL(u.String())
	if err != nil {
		return Server{}, err
	}
	if o.MasterName == "" || o.ReplicaOnly || o.RouteByLatency || o.RouteRandomly {
		return Server{}, errors.New("it must lead to a master")
	}
	o.SentinelAddrs = o.SentinelAddrs[1:] // the default for a URL with no host
	if o.Password == "" {
		o.Username = cmp.Or(o.Username, o.SentinelUsername)
		o.Password = o.SentinelPassword
	}
	o.DialTimeout = cmp.Or(o.DialTimeout, networkTimeout)
	o.ReadTimeout = cmp.Or(o.ReadTimeout, networkTimeout)
	o.ConnMaxIdleTime = cmp.Or(o.ConnMaxIdleTime, longestIdle)
	o.MaxRetries = cmp.Or(o.MaxRetries, noRetries)
	o.DialerRetries = 1
	o.ContextTimeoutEnabled = true
	o.DisableIdentity = true
	o.Protocol = cmp.Or(o.Protocol, 2)
	return Server{
		Place:     fmt.Sprintf("%s/%d?master=%s", strings.Join(sentinels, ","), o.DB, o.MasterName),
		NewClient: func() *redis.Client { return redis.NewFailoverClient(o) },
	}, nil
}

// cutHosts takes the list of hosts out of USER:PASSWORD@HOST,HOST/PATH?QUERY.
func cutHosts(text string) (hosts []string, rest string) {
	end := strings.IndexAny(text+"/", "/?#")
	start := strings.LastIndex(text[:end], "@") + 1
	for host := range strings.SplitSeq(text[start:end], ",") {
		if _, _, err := net.SplitHostPort(host); err != nil {
			host += ":" + sentinelPort
		}
		hosts = append(hosts, host)
	}
	return hosts, text[:start] + text[end:]
}
