// Package store is the contract of the memo, which remembers what searches
// have proved. Its subpackages keep it in SQLite and in Postgres.
package store

import (
	"context"
	"iter"
	"time"

	"github.com/fangems/fangems/engine"
)

// An Entry is what the memo knows of one puzzle.
type Entry struct {
	Key    engine.Key
	Board  engine.Board // the canonical board
	Result engine.Result
	Engine int       // the engine.Version that found it
	Saved  time.Time // to the second; Save reads the zero time as now
}

// A Memo holds knowledge that only grows. It is safe for concurrent use, by
// several processes too. Any method fails when the storage does.
type Memo interface {
	// Lookup returns one result for each key, in order. Keys may repeat, and
	// an unknown key gets the zero result.
	Lookup(ctx context.Context, keys []engine.Key) ([]engine.Result, error)
	// Save stores each entry whose result improves on what is there (see
	// engine.Result.Improves), all or none, and returns how many rows changed.
	// Keys may repeat and come in any order. The caller has replayed the solutions.
	Save(ctx context.Context, entries []Entry) (int, error)
	// All yields every entry in the order of the keys, in bounded memory. The
	// loop's body may call the memo. A row that cannot be decoded is yielded
	// with its key alone. An error is the last thing yielded.
	All(ctx context.Context) iter.Seq2[Entry, error]
	// Stats counts the entries.
	Stats(ctx context.Context) (Stats, error)
	// Purge deletes the entries that match, and returns how many. No batch
	// loses an answer by it.
	Purge(ctx context.Context, match Filter) (int64, error)
	// Delete is Purge for the entries with these keys.
	Delete(ctx context.Context, keys []engine.Key) (int64, error)
}

// Stats sum up a memo.
type Stats struct {
	Entries     int64         `json:"entries"`
	Solved      int64         `json:"solved"`
	Unsolvable  int64         `json:"unsolvable"`
	BeyondLimit int64         `json:"beyond_limit"`
	Bytes       int64         `json:"bytes"`
	Engines     map[int]int64 `json:"engines"` // entries by engine version
}

// A Filter matches the entries that meet all of its non-zero fields, so the
// zero Filter matches every entry.
type Filter struct {
	SavedBefore time.Time
	Engine      int
}
