package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/store/internal/memorow"
)

const rowsPerInsert = 32

// saveQuery stores n rows in one table. It leaves out those that know no more than the other table does.
func saveQuery(table string, n int) string {
	values := "VALUES " + strings.Repeat(",(?,?,?,?,?,?,?,?)", n)[1:]
	other := recentTable
	if table == recentTable {
		other = mainTable
	}
	return upsert(table, fmt.Sprintf("WITH given (%s) AS (%s) SELECT * FROM given WHERE %s", columns, values, improvesOnAny("given", other)))
}

// Save implements [store.Memo].
func (m *Memo) Save(ctx context.Context, entries []store.Entry) (int, error) {
	best := memorow.BestByKey(entries)
	if len(best) == 0 {
		return 0, nil
	}
	fileBytes, err := m.db.Bytes(ctx)
	if err != nil {
		return 0, m.db.Fail("write to", err)
	}
	full := m.sizing.fullBucket(fileBytes)
	table := recentTable
	if fileBytes <= m.sizing.smallFile || dense(best, full) {
		table = mainTable
	}
	changed, err := m.saveIn(ctx, table, best)
	if err != nil {
		return 0, m.db.Fail("write to", err)
	}
	if table == recentTable {
		// The entries are saved either way, and the next save tries again.
		_ = m.merge(ctx, full, mergePace*changed)
	}
	return changed, nil
}

func (m *Memo) saveIn(ctx context.Context, table string, entries []*store.Entry) (changed int, err error) {
	err = m.db.Write(ctx, func(tx *sql.Tx) error {
		for _, rows := range []int{rowsPerInsert, 1} {
			whole := len(entries) - len(entries)%rows
			n, err := insert(ctx, tx, table, entries[:whole], rows)
			if err != nil {
				return err
			}
			entries = entries[whole:]
			changed += int(n)
		}
		return nil
	})
	return changed, err
}

// insert stores entries, with the given number of rows in each statement, and counts those that changed.
func insert(ctx context.Context, tx *sql.Tx, table string, entries []*store.Entry, rows int) (changed int64, err error) {
	if len(entries) == 0 {
		return 0, nil
	}
	statement, err := tx.PrepareContext(ctx, saveQuery(table, rows))
	if err != nil {
		return 0, err
	}
	defer statement.Close()
	var (
		args      []any
		blobs     []byte
		now       = time.Now()
		unwatched = context.WithoutCancel(ctx) // the transaction watches ctx
	)
	for group := range slices.Chunk(entries, rows) {
		args, blobs = args[:0], blobs[:0]
		for _, entry := range group {
			if args, blobs, err = appendRow(args, blobs, entry, now); err != nil {
				return 0, fmt.Errorf("the entry %v: %w", entry.Key, err)
			}
		}
		n, err := affected(statement.ExecContext(unwatched, args...))
		if err != nil {
			return 0, err
		}
		changed += n
	}
	return changed, nil
}

// appendRow appends an entry's columns to args, and the bytes they point at to blobs.
func appendRow(args []any, blobs []byte, entry *store.Entry, now time.Time) ([]any, []byte, error) {
	start := len(blobs)
	blobs, err := entry.Result.AppendBinary(blobs)
	if err != nil {
		return nil, nil, err
	}
	result := blobs[start:]
	if blobs, err = entry.Board.AppendBinary(blobs); err != nil {
		return nil, nil, err
	}
	saved := entry.Saved
	if saved.IsZero() {
		saved = now
	}
	return append(args, entry.Key[:], result, checksum(entry.Key[:], result), int64(entry.Result.Outcome),
		int64(entry.Result.Depth), int64(entry.Engine), saved.Unix(), blobs[start+len(result):]), blobs, nil
}

func affected(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
