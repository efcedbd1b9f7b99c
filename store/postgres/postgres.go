// Package postgres keeps the memo in PostgreSQL, where a whole cluster shares it.
package postgres

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/store"
)

// A Memo is a [store.Memo] in Postgres. A call on a link that has gone silent
// fails after about 8 s.
type Memo struct {
	db    pgdb.DB
	owned bool
}

var _ store.Memo = (*Memo)(nil)

// Migrate brings the schema of the memo and the cluster up to date, and returns
// the number of migrations applied. It is safe to repeat, and to run twice at
// once. The URL is anything that pgx accepts.
func Migrate(ctx context.Context, url string) (int, error) { return pgdb.Migrate(ctx, url) }

// Open connects to a database on which [Migrate] has run. No error holds the URL's password.
func Open(ctx context.Context, url string) (*Memo, error) {
	db, err := pgdb.Open(ctx, url, pgdb.Client)
	if err != nil {
		return nil, err
	}
	return &Memo{db: db, owned: true}, nil
}

// New uses connections that the caller owns, and takes the schema on trust.
func New(pool *pgxpool.Pool) *Memo { return &Memo{db: pgdb.DB{Pool: pool}} }

// Close closes the connections that [Open] made. It never fails.
func (m *Memo) Close() error {
	if m.owned {
		m.db.Pool.Close()
	}
	return nil
}
