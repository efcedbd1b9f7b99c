package sqlitedb

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
)

// migrate takes no lock on a file that is up to date. Otherwise it looks again
// under the write lock, so of several processes only the first does the work.
func (db *DB) migrate(ctx context.Context) error {
	pending, err := db.pending(ctx, db.Reader)
	if err != nil || len(pending) == 0 {
		return err
	}
	if err := db.exec(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return db.Write(ctx, func(tx *sql.Tx) error {
		pending, err := db.pending(ctx, tx)
		if err != nil {
			return err
		}
		for _, m := range pending {
			statements, err := fs.ReadFile(db.schema.Migrations, m.name)
			if err != nil {
				return err
			}
			stamp := fmt.Sprintf("\n;PRAGMA application_id = %d; PRAGMA user_version = %d", db.schema.ID, m.version)
			if _, err := tx.ExecContext(ctx, string(statements)+stamp); err != nil {
				return fmt.Errorf("apply %s: %w", m.name, err)
			}
			db.version = m.version
		}
		return nil
	})
}

type migration struct {
	name    string
	version int
}

type querier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// pending notes the version of the file, and lists the migrations that it lacks. It
// refuses a file that is too new, and one that belongs to something else.
func (db *DB) pending(ctx context.Context, q querier) ([]migration, error) {
	names, err := fs.Glob(db.schema.Migrations, "*.sql")
	if err != nil {
		return nil, err
	}
	var (
		id              int32
		version, tables int
	)
	const header = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
	if err := q.QueryRowContext(ctx, header).Scan(&id, &version, &tables); err != nil {
		return nil, err
	}
	empty := id == 0 && version == 0 && tables == 0
	if !empty && id != db.schema.ID || version < 0 {
		return nil, fmt.Errorf("it is a database, but no fangems %s: name another file", db.schema.Name)
	}
	if version > len(names) {
		return nil, fmt.Errorf("its schema is version %d, and this program knows only up to %d: upgrade fangems, or name another file", version, len(names))
	}
	db.version = version
	var pending []migration
	for i := version; i < len(names); i++ {
		pending = append(pending, migration{names[i], i + 1})
	}
	return pending, nil
}
