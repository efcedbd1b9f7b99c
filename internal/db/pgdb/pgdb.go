// Package pgdb connects to Postgres and keeps its schema.
package pgdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/db/address"
)

const connectTimeout = 4 * time.Second

// sessionSettings are set by a statement, since connection poolers refuse them
// as start-up parameters. A plan made while a table was empty is far too slow
// once it has filled, and no query here runs long enough to repay compiling it.
// At the default random_page_cost, a bulk look-up reads a middling memo whole.
const sessionSettings = `SET plan_cache_mode = force_custom_plan; SET jit = off; SET random_page_cost = 1.1;
	SET idle_in_transaction_session_timeout = '10s'`

// WorkerSession gives the application_name of a worker's sessions. It tells
// them from those of another installation in the same database.
const WorkerSession = `left('fangems worker ' || coalesce(current_schema(), ''), 63)`

// ErrReadOnly says that Postgres is a standby, or is set to refuse writes.
var ErrReadOnly = errors.New("Postgres is read-only") //nolint:staticcheck // a name

// A Role is what a process connects as.
type Role bool

// The roles.
const (
	Client Role = false
	Worker Role = true
)

// Open connects, and checks that the schema is the one this program knows. An
// empty URL means the default.
func Open(ctx context.Context, url string, role Role) (*pgxpool.Pool, error) {
	pool, err := connect(ctx, url, role)
	if err != nil {
		return nil, err
	}
	version, err := schemaVersion(ctx, pool)
	if err == nil {
		err = CheckVersion(version)
	}
	if err != nil {
		pool.Close()
		return nil, err
	}
	return pool, nil
}

func connect(ctx context.Context, url string, role Role) (*pgxpool.Pool, error) {
	config, err := parse(cmp.Or(url, address.DefaultPostgres), role)
	if err != nil {
		return nil, err
	}
	pool, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err != nil {
		return nil, fmt.Errorf("connect to Postgres: %w", err)
	}
	conn, err := pool.Acquire(ctx)
	if err != nil {
		pool.Close()
		return nil, cmp.Or(ctx.Err(), unreachable(config.ConnConfig, err))
	}
	conn.Release()
	return pool, nil
}

func parse(url string, role Role) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if missing, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("the Postgres URL names a file that cannot be read: %w", missing)
	}
	if err != nil || address.Ambiguous(url) {
		return nil, address.Malformed("Postgres", "postgres://USER:PASSWORD@HOST:5432/DATABASE")
	}
	conn := config.ConnConfig
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, connectTimeout)
	settings := sessionSettings
	if conn.RuntimeParams["application_name"] == "" {
		conn.RuntimeParams["application_name"] = "fangems"
		if role == Worker {
			settings += `; SELECT set_config('application_name', ` + WorkerSession + `, false)`
		}
	}
	config.MaxConnIdleTime = 30 * time.Second
	config.HealthCheckPeriod = 15 * time.Second
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		ctx, cancel := context.WithTimeout(ctx, connectTimeout)
		defer cancel()
		_, err := conn.Exec(ctx, settings)
		return err
	}
	return config, nil
}

func unreachable(config *pgx.ConnConfig, err error) error {
	place := net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port)))
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return &address.ServerError{Service: "Postgres", Place: place, Refused: true, Err: refusal}
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		err = cause.Err
	}
	return &address.ServerError{Service: "Postgres", Place: place, Err: err}
}

// Keys gives keys the form that pgx sends as a uuid[].
func Keys(keys []engine.Key) pgtype.FlatArray[pgtype.UUID] {
	array := make(pgtype.FlatArray[pgtype.UUID], len(keys))
	for i, key := range keys {
		array[i] = pgtype.UUID{Bytes: key, Valid: true}
	}
	return array
}

// MayPass reports whether trying again could mend an error of Postgres or of
// the link to it. Faults in the statement, the data or the schema stay.
func MayPass(err error) bool {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch refusal.Code[:min(2, len(refusal.Code))] {
		case "0A", "22", "23", "42", "54":
			return false
		}
	}
	return true
}
