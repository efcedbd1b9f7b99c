package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/crc32"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/db/sqlitedb"
	"github.com/fangems/fangems/store"
)

const (
	keysPerQuery   = 64
	entriesPerPage = 1024
)

// findQuery yields the place, result and checksum of those of n keys that are there.
func findQuery(n int) string {
	var wanted strings.Builder
	for i := range n {
		fmt.Fprintf(&wanted, ",(%d,?)", i)
	}
	return "SELECT column1, result, checksum FROM (VALUES " + wanted.String()[1:] + ") CROSS JOIN memo ON key = column2"
}

// Lookup implements [store.Memo]. It fails rather than return a damaged result.
func (m *Memo) Lookup(ctx context.Context, keys []engine.Key) ([]engine.Result, error) {
	return read(ctx, m.db, func() ([]engine.Result, error) { return m.lookup(ctx, keys) })
}

func read[T any](ctx context.Context, db *sqlitedb.DB, query func() (T, error)) (T, error) {
	value, err := sqlitedb.Read(ctx, db, query)
	return value, db.Fail("read", err)
}

func (m *Memo) lookup(ctx context.Context, keys []engine.Key) ([]engine.Result, error) {
	results := make([]engine.Result, len(keys))
	query, width := m.findMany, keysPerQuery
	if len(keys) <= 4 {
		query, width = m.findOne, 1
	}
	// A query is over in microseconds, and watching a context would cost it two goroutines.
	unwatched := context.WithoutCancel(ctx)
	args := make([]any, width)
	for at := 0; at < len(keys); at += width {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		clear(args)
		for i := range min(width, len(keys)-at) {
			args[i] = keys[at+i][:]
		}
		if err := find(unwatched, query, args, keys[at:], results[at:]); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func find(ctx context.Context, query *sql.Stmt, args []any, keys []engine.Key, results []engine.Result) error {
	rows, err := query.QueryContext(ctx, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	var (
		i, sum int64
		result sql.RawBytes
	)
	for rows.Next() {
		if err := rows.Scan(&i, &result, &sum); err != nil {
			return err
		}
		if err := results[i].UnmarshalBinary(result); err != nil || sum != checksum(keys[i][:], result) {
			return fmt.Errorf("the entry %v is damaged: 'fangems memo verify' can repair it", keys[i])
		}
	}
	return rows.Err()
}

func checksum(key, result []byte) int64 {
	return int64(crc32.Update(crc32.ChecksumIEEE(key), crc32.IEEETable, result))
}

// All implements [store.Memo]. It reads a page at a time and holds no lock in between.
func (m *Memo) All(ctx context.Context) iter.Seq2[store.Entry, error] {
	return func(yield func(store.Entry, error) bool) {
		after := []byte{}
		for {
			page, err := read(ctx, m.db, func() ([]store.Entry, error) { return m.page(ctx, after) })
			for _, entry := range page {
				if !yield(entry, nil) {
					return
				}
			}
			if err != nil {
				yield(store.Entry{}, err)
			}
			if err != nil || len(page) < entriesPerPage {
				return
			}
			after = page[len(page)-1].Key[:]
		}
	}
}

func (m *Memo) page(ctx context.Context, after []byte) ([]store.Entry, error) {
	rows, err := m.db.Reader.QueryContext(ctx,
		"SELECT key, result, checksum, outcome, depth, board, engine, saved FROM memo WHERE key > ? ORDER BY key LIMIT ?",
		after, entriesPerPage)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var page []store.Entry
	for rows.Next() {
		var (
			key, result, board sql.RawBytes
			sum, saved         int64
			outcome, depth     int
			entry              store.Entry
		)
		if err := rows.Scan(&key, &result, &sum, &outcome, &depth, &board, &entry.Engine, &saved); err != nil {
			return page, err
		}
		// Keys out of order would send the paging round in a circle.
		if len(key) != len(entry.Key) || slices.Compare(key, after) <= 0 {
			return page, fmt.Errorf("it is corrupt after the entry %x: delete it to start a new one", after)
		}
		entry.Key = engine.Key(key)
		entry.Saved = time.Unix(saved, 0).UTC()
		err := errors.Join(entry.Result.UnmarshalBinary(result), entry.Board.UnmarshalBinary(board))
		if err != nil || sum != checksum(key, result) || outcome != int(entry.Result.Outcome) || depth != entry.Result.Depth {
			entry = store.Entry{Key: entry.Key}
		}
		page = append(page, entry)
		after = page[len(page)-1].Key[:]
	}
	return page, rows.Err()
}

// Stats implements [store.Memo].
func (m *Memo) Stats(ctx context.Context) (store.Stats, error) {
	stats, err := read(ctx, m.db, func() (store.Stats, error) { return m.count(ctx) })
	if err != nil {
		return stats, err
	}
	stats.Bytes, err = m.db.Bytes(ctx)
	return stats, m.db.Fail("read", err)
}

func (m *Memo) count(ctx context.Context) (store.Stats, error) {
	stats := store.Stats{Engines: map[int]int64{}}
	rows, err := m.db.Reader.QueryContext(ctx,
		"SELECT engine, count(*), sum(outcome = ?), sum(outcome = ?), sum(outcome = ?) FROM memo GROUP BY engine",
		engine.Solved, engine.Unsolvable, engine.BeyondLimit)
	if err != nil {
		return stats, err
	}
	defer rows.Close()
	for rows.Next() {
		var (
			version int
			of      store.Stats
		)
		if err := rows.Scan(&version, &of.Entries, &of.Solved, &of.Unsolvable, &of.BeyondLimit); err != nil {
			return stats, err
		}
		stats.Engines[version] = of.Entries
		stats.Entries += of.Entries
		stats.Solved += of.Solved
		stats.Unsolvable += of.Unsolvable
		stats.BeyondLimit += of.BeyondLimit
	}
	return stats, rows.Err()
}
