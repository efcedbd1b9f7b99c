package pgdb

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/fangems/fangems/migrations"
)

// migrationFiles are numbered from 1, with no gap.
var migrationFiles, _ = fs.Glob(migrations.Postgres(), "*.sql") // fails only for a malformed pattern

// SchemaVersion is the number of the last migration.
var SchemaVersion = int64(len(migrationFiles))

// VersionQuery reads the schema's version.
const VersionQuery = `SELECT coalesce(max(version_id), 0) FROM ` + versionTable

const versionTable = "fangems_schema"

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

// CheckSchema fails with [ErrSchema] unless the schema is the one this program knows.
func (db DB) CheckSchema(ctx context.Context) error {
	var version int64
	err := db.Scan(ctx, VersionQuery, nil, &version)
	if err != nil && code(err) != undefinedTable {
		return fmt.Errorf("read the Postgres schema's version: %w", err)
	}
	return CheckVersion(version)
}

// CheckWritable is [DB.CheckSchema], but also fails with [ErrReadOnly] while Postgres takes no writes.
func (db DB) CheckWritable(ctx context.Context) error {
	var version int64
	err := db.Scan(ctx, `WITH tried AS (DELETE FROM workers WHERE false) `+VersionQuery, nil, &version)
	switch {
	case errors.Is(err, ErrReadOnly):
		return ErrReadOnly
	case errors.Is(err, ErrSchema):
		return err
	case err != nil:
		return fmt.Errorf("reach Postgres: %w", err)
	}
	return CheckVersion(version)
}
