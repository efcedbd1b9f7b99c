// Package pgdb connects to Postgres and keeps its schema.
//
// Every statement goes through a [DB], which gives it a deadline, and works
// through a pooler in transaction mode too.
package pgdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/db"
)

const (
	connectTimeout   = 4 * time.Second // for each host
	describedQueries = 512             // how many a session remembers the types of
)

// keepAlive finds a dead link in about [CallTimeout].
var keepAlive = net.KeepAliveConfig{Enable: true, Idle: 3 * time.Second, Interval: time.Second, Count: 5}

// WorkerSession gives the application_name of a worker's sessions. It tells
// them from those of another installation in the same database.
const WorkerSession = `left('fangems worker ' || coalesce(current_schema(), ''), 63)`

// A Role is what a process connects as.
type Role bool

// The roles.
const (
	Client Role = false
	Worker Role = true
)

// Open connects, and checks that the schema is the one this program knows. An
// empty URL means the default.
func Open(ctx context.Context, url string, role Role) (DB, error) {
	db, err := connect(ctx, url, role)
	if err != nil {
		return DB{}, err
	}
	if err := db.CheckSchema(ctx); err != nil {
		db.Pool.Close()
		return DB{}, err
	}
	return db, nil
}

func connect(ctx context.Context, url string, role Role) (DB, error) {
	config, err := parse(cmp.Or(url, db.DefaultPostgres), role)
	if err != nil {
		return DB{}, err
	}
	pool, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err != nil {
		return DB{}, fmt.Errorf("connect to Postgres: %w", err)
	}
	conn, err := pool.Acquire(ctx)
	if err != nil {
		pool.Close()
		return DB{}, cmp.Or(ctx.Err(), unreachable(config.ConnConfig, err))
	}
	conn.Release()
	return DB{Pool: pool}, nil
}

func parse(url string, role Role) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if missing, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("the Postgres URL names a file that cannot be read: %w", missing)
	}
	if err != nil || db.Ambiguous(url) {
		return nil, db.Malformed("Postgres", "postgres://USER:PASSWORD@HOST:5432/DATABASE")
	}
	conn := config.ConnConfig
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, connectTimeout)
	// This mode names no statement. session.prepare does, where that is safe.
	conn.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	conn.DescriptionCacheCapacity = describedQueries
	conn.DialFunc = (&net.Dialer{Timeout: conn.ConnectTimeout, KeepAliveConfig: keepAlive}).DialContext
	// A standby will not do even for reading, since it may not know of a batch yet.
	if len(Places(&conn.Config)) > 1 && conn.ValidateConnect == nil {
		conn.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	}
	if conn.RuntimeParams["application_name"] == "" {
		conn.RuntimeParams["application_name"] = "fangems"
		if role == Worker {
			config.AfterConnect = nameWorkerSession
		}
	}
	config.MaxConnIdleTime = 30 * time.Second
	config.HealthCheckPeriod = 15 * time.Second
	config.ShouldPing = func(_ context.Context, p pgxpool.ShouldPingParams) bool { return p.IdleDuration > pingAfter }
	return config, nil
}

// nameWorkerSession sets the one thing that outlasts a statement. PgBouncer keeps it for each client.
func nameWorkerSession(ctx context.Context, conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	_, err := conn.Exec(ctx, `SELECT set_config('application_name', `+WorkerSession+`, false)`)
	return err
}

// Places lists the hosts of a URL, each with its port.
func Places(config *pgconn.Config) []string {
	places := []string{net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port)))}
	for _, other := range config.Fallbacks {
		places = append(places, net.JoinHostPort(other.Host, strconv.Itoa(int(other.Port))))
	}
	return slices.Compact(places) // a host comes twice if TLS is optional
}

func unreachable(config *pgx.ConnConfig, err error) error {
	place := strings.Join(Places(&config.Config), " or ")
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return &db.ServerError{Service: "Postgres", Place: place, Refused: true, Err: refusal}
	}
	if errors.Is(err, pgconn.ErrReadOnlyConnection) {
		return &db.ServerError{Service: "Postgres", Place: place, Refused: true, Err: errNoPrimary}
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		err = cause.Err
	}
	return &db.ServerError{Service: "Postgres", Place: place, Err: err}
}

// Keys gives keys the form that pgx sends as a uuid[].
func Keys(keys []engine.Key) pgtype.FlatArray[pgtype.UUID] {
	array := make(pgtype.FlatArray[pgtype.UUID], len(keys))
	for i, key := range keys {
		array[i] = pgtype.UUID{Bytes: key, Valid: true}
	}
	return array
}
