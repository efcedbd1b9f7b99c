package pgdb

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/fangems/fangems/migrations"
)

// migrationFiles are numbered from 1, with no gap.
var migrationFiles, _ = fs.Glob(migrations.Postgres(), "*.sql") // fails only for a malformed pattern

// SchemaVersion is the number of the last migration.
var SchemaVersion = int64(len(migrationFiles))

// VersionQuery reads the schema's version.
const VersionQuery = `SELECT coalesce(max(version_id), 0) FROM ` + versionTable

const (
	versionTable   = "fangems_schema"
	migrationLock  = 0x66616e67656d73 // "fangems"
	undefinedTable = "42P01"
)

// ErrSchema is wrapped by the error for a schema that is missing, too old or too new.
var ErrSchema = errors.New("the Postgres schema")

// CheckVersion says what to do about any version but this program's.
func CheckVersion(version int64) error {
	switch {
	case version == 0:
		return fmt.Errorf("%w is missing: run `fangems migrate`", ErrSchema)
	case version < SchemaVersion:
		return fmt.Errorf("%w is at version %d, and this program needs %d: run `fangems migrate`", ErrSchema, version, SchemaVersion)
	case version > SchemaVersion:
		return fmt.Errorf("%w is at version %d, newer than the %d that this program knows: upgrade fangems", ErrSchema, version, SchemaVersion)
	}
	return nil
}

func schemaVersion(ctx context.Context, pool *pgxpool.Pool) (version int64, err error) {
	err = pool.QueryRow(ctx, VersionQuery).Scan(&version)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == undefinedTable {
		return 0, nil
	}
	if err != nil {
		return 0, fmt.Errorf("read the Postgres schema's version: %w", err)
	}
	return version, nil
}

// Migrate brings the schema up to date, and returns the number of migrations
// that it applied. Callers that run at once take turns.
func Migrate(ctx context.Context, url string) (int, error) {
	pool, err := connect(ctx, url, Client)
	if err != nil {
		return 0, err
	}
	defer pool.Close()

	// The lock covers goose's own table too, and ends with its connection.
	pooled, err := pool.Acquire(ctx)
	if err != nil {
		return 0, fmt.Errorf("migrate: %w", err)
	}
	guard := pooled.Hijack()
	defer guard.Close(context.WithoutCancel(ctx))
	if _, err := guard.Exec(ctx, `SELECT pg_advisory_lock($1)`, int64(migrationLock)); err != nil {
		return 0, fmt.Errorf("wait for another migration: %w", err)
	}
	if err := createNamespace(ctx, guard); err != nil {
		return 0, fmt.Errorf("create the schema that search_path names: %w", err)
	}
	// Tables further along the search path belong to another installation.
	var own bool
	if err := guard.QueryRow(ctx, `SELECT to_regclass(quote_ident(current_schema()) || '.`+versionTable+`') IS NOT NULL`).Scan(&own); err != nil {
		return 0, fmt.Errorf("migrate: %w", err)
	}
	version, err := schemaVersion(ctx, pool)
	if err != nil {
		return 0, err
	}
	if own && version >= SchemaVersion {
		return 0, CheckVersion(version)
	}

	db := stdlib.OpenDBFromPool(pool)
	defer db.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, db, migrations.Postgres(),
		goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return 0, fmt.Errorf("migrate: %w", err)
	}
	applied, err := provider.Up(ctx)
	if err != nil {
		return 0, fmt.Errorf("migrate: %w", err)
	}
	return len(applied), nil
}

// createNamespace creates the first schema of the search path, unless that is
// the user's own, which Postgres lists by default and seldom has.
func createNamespace(ctx context.Context, conn *pgx.Conn) error {
	var path string
	if err := conn.QueryRow(ctx, `SHOW search_path`).Scan(&path); err != nil {
		return err
	}
	first, _, _ := strings.Cut(path, ",")
	if first == "" || first == `""` || strings.Contains(first, "$user") {
		return nil
	}
	var name string
	err := conn.QueryRow(ctx, `SELECT n FROM unnest(parse_ident($1)) AS n WHERE to_regnamespace(quote_ident(n)) IS NULL`, first).Scan(&name)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, `CREATE SCHEMA `+pgx.Identifier{name}.Sanitize())
	return err
}
