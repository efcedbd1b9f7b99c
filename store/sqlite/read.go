package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store"
)

const entriesPerPage = 1024

// All implements [store.Memo]. It reads a page at a time and holds no lock in between.
func (m *Memo) All(ctx context.Context) iter.Seq2[store.Entry, error] {
	return func(yield func(store.Entry, error) bool) {
		after := []byte{}
		for {
			page, err := m.page(ctx, after)
			for _, entry := range page {
				if !yield(entry, nil) {
					return
				}
			}
			if err != nil {
				yield(store.Entry{}, m.db.Fail("read", err))
			}
			if err != nil || len(page) < entriesPerPage {
				return
			}
			after = page[len(page)-1].Key[:]
		}
	}
}

func (m *Memo) page(ctx context.Context, after []byte) ([]store.Entry, error) {
	rows, err := m.db.Reader.QueryContext(ctx, m.preamble+selectEntries(columns, "key > ?1")+" ORDER BY key LIMIT ?2", after, entriesPerPage)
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
		if err := rows.Scan(&key, &result, &sum, &outcome, &depth, &entry.Engine, &saved, &board); err != nil {
			return page, err
		}
		// Keys out of order would send the paging round in a circle.
		if len(key) != len(entry.Key) || slices.Compare(key, after) <= 0 {
			return page, fmt.Errorf("it is corrupt after the entry %x: move it away to start a new one", after)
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
	stats, err := m.count(ctx)
	if err == nil {
		stats.Bytes, err = m.db.Bytes(ctx)
	}
	return stats, m.db.Fail("read", err)
}

func (m *Memo) count(ctx context.Context) (store.Stats, error) {
	stats := store.Stats{Engines: map[int]int64{}}
	rows, err := m.db.Reader.QueryContext(ctx,
		m.preamble+"SELECT engine, count(*), sum(outcome = ?), sum(outcome = ?), sum(outcome = ?) FROM ("+
			selectEntries("engine, outcome", "TRUE")+") GROUP BY engine",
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
