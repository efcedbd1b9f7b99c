package postgres

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/store"
)

const rowsPerQuery = 4096

// Lookup implements [store.Memo]. A row that cannot be decoded is unknown.
func (m *Memo) Lookup(ctx context.Context, keys []engine.Key) ([]engine.Result, error) {
	results := make([]engine.Result, len(keys))
	for from := 0; from < len(keys); from += rowsPerQuery {
		to := min(from+rowsPerQuery, len(keys))
		if err := m.lookup(ctx, keys[from:to], results[from:to]); err != nil {
			return nil, fmt.Errorf("look up in the memo: %w", err)
		}
	}
	return results, nil
}

func (m *Memo) lookup(ctx context.Context, keys []engine.Key, results []engine.Result) error {
	if len(keys) == 1 {
		return m.lookupOne(ctx, keys[0], &results[0])
	}
	// Postgres sorts the keys too, and does so in one pass if they are in order.
	order := make([]int, len(keys))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return compareKeys(keys[a], keys[b]) })
	sorted := make([]engine.Key, len(keys))
	for at, i := range order {
		sorted[at] = keys[i]
	}

	var (
		key  pgtype.UUID
		data pgtype.DriverBytes
	)
	place := func() error { //nolint:unparam // pgx asks for this signature
		result := decodeResult(data)
		at, _ := slices.BinarySearchFunc(sorted, engine.Key(key.Bytes), compareKeys)
		for ; at < len(sorted) && sorted[at] == key.Bytes; at++ {
			results[order[at]] = result
		}
		return nil
	}
	return m.db.Query(ctx, func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, []any{&key, &data}, place)
		return err
	}, `SELECT key, result FROM memo WHERE key = ANY ($1::uuid[])`, pgdb.Keys(sorted))
}

func compareKeys(a, b engine.Key) int { return bytes.Compare(a[:], b[:]) }

// decodeResult takes a damaged result for an unknown one.
func decodeResult(data []byte) engine.Result {
	var result engine.Result
	if err := result.UnmarshalBinary(data); err != nil {
		return engine.Result{}
	}
	return result
}

// lookupOne serves single queries, for which parsing and planning a bulk look-up would be most of the cost.
func (m *Memo) lookupOne(ctx context.Context, key engine.Key, result *engine.Result) error {
	var data []byte
	err := m.db.Scan(ctx, `SELECT result FROM memo WHERE key = $1`, []any{pgtype.UUID{Bytes: key, Valid: true}}, &data)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	*result = decodeResult(data)
	return err
}

// All implements [store.Memo].
func (m *Memo) All(ctx context.Context) iter.Seq2[store.Entry, error] {
	return func(yield func(store.Entry, error) bool) {
		var after pgtype.UUID
		for {
			entries, err := pgdb.Collect(ctx, m.db, scanEntry, `SELECT key, board, result, engine, saved_at FROM memo
				WHERE $1::uuid IS NULL OR key > $1 ORDER BY key LIMIT $2`, after, rowsPerQuery)
			if err != nil {
				yield(store.Entry{}, fmt.Errorf("read the memo: %w", err))
				return
			}
			for _, entry := range entries {
				if !yield(entry, nil) {
					return
				}
			}
			if len(entries) < rowsPerQuery {
				return
			}
			after = pgtype.UUID{Bytes: entries[len(entries)-1].Key, Valid: true}
		}
	}
}

func scanEntry(row pgx.CollectableRow) (entry store.Entry, err error) {
	var (
		key           pgtype.UUID
		board, result []byte
	)
	if err := row.Scan(&key, &board, &result, &entry.Engine, &entry.Saved); err != nil {
		return entry, err
	}
	entry.Key = key.Bytes
	entry.Saved = entry.Saved.UTC()
	if damage := errors.Join(entry.Board.UnmarshalBinary(board), entry.Result.UnmarshalBinary(result)); damage != nil {
		entry = store.Entry{Key: key.Bytes}
	}
	return entry, nil
}

// Stats implements [store.Memo].
func (m *Memo) Stats(ctx context.Context) (store.Stats, error) {
	type group struct {
		Engine, Outcome int
		Count           int64
	}
	groups, err := pgdb.Collect(ctx, m.db.Long(), pgx.RowToStructByPos[group], `SELECT engine, outcome, count(*) FROM memo GROUP BY engine, outcome`)
	if err != nil {
		return store.Stats{}, fmt.Errorf("count the memo: %w", err)
	}
	stats := store.Stats{Engines: map[int]int64{}}
	for _, g := range groups {
		stats.Entries += g.Count
		stats.Engines[g.Engine] += g.Count
		switch engine.Outcome(g.Outcome) {
		case engine.Solved:
			stats.Solved += g.Count
		case engine.Unsolvable:
			stats.Unsolvable += g.Count
		default:
			stats.BeyondLimit += g.Count
		}
	}
	if err := m.db.Scan(ctx, `SELECT pg_total_relation_size('memo')`, nil, &stats.Bytes); err != nil {
		return store.Stats{}, fmt.Errorf("measure the memo: %w", err)
	}
	return stats, nil
}
