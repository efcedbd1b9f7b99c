package pgdb

import (
	"context"
	"net"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// targets lists what pgx tries, in order. A host comes twice if TLS is optional.
func targets(config *pgx.ConnConfig) []*pgconn.FallbackConfig {
	first := &pgconn.FallbackConfig{Host: config.Host, Port: config.Port, TLSConfig: config.TLSConfig}
	return append([]*pgconn.FallbackConfig{first}, config.Fallbacks...)
}

// places lists the hosts of a URL, each with its port.
func places(config *pgx.ConnConfig) []string {
	var all []string
	for _, target := range targets(config) {
		all = append(all, place(target.Host, int(target.Port)))
	}
	return slices.Compact(all)
}

func place(host string, port int) string { return net.JoinHostPort(host, strconv.Itoa(port)) }

// A primaryFinder steers connections to the host of a URL that takes writes. A
// standby will not do even for reading, since it may not know of a batch yet.
type primaryFinder struct {
	// last is the place that was found last. It is tried first, or a lost host
	// before it would cost each connection a whole connectTimeout.
	last atomic.Value
}

// steer changes the configuration of one attempt to connect.
func (f *primaryFinder) steer(_ context.Context, config *pgx.ConnConfig) error {
	last := f.last.Load()
	var first, rest []*pgconn.FallbackConfig
	for _, target := range targets(config) {
		if last == place(target.Host, int(target.Port)) {
			first = append(first, target)
		} else {
			rest = append(rest, target)
		}
	}
	ordered := slices.Concat(first, rest)
	config.Host = ordered[0].Host
	config.Port = ordered[0].Port
	config.TLSConfig = ordered[0].TLSConfig
	config.Fallbacks = ordered[1:]

	// A connection knows its IP address, but not the name that led there.
	names := map[string]string{}
	lookup := config.LookupFunc
	config.LookupFunc = func(ctx context.Context, host string) ([]string, error) {
		ips, err := lookup(ctx, host)
		for _, ip := range ips {
			names[ip] = host
		}
		return ips, err
	}
	config.ValidateConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
		if err := pgconn.ValidateConnectTargetSessionAttrsReadWrite(ctx, conn); err != nil {
			return err
		}
		if remote, ok := conn.Conn().RemoteAddr().(*net.TCPAddr); ok {
			f.last.Store(place(names[remote.IP.String()], remote.Port))
		}
		return nil
	}
	return nil
}
