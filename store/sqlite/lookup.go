package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/fangems/fangems/engine"
)

const keysPerQuery = 64

// findQuery yields the place, result and checksum of those of n keys that are there.
func findQuery(n int) string {
	var wanted strings.Builder
	for i := range n {
		fmt.Fprintf(&wanted, ",(%d,?)", i)
	}
	// Nothing improves on a final outcome, and a null key spares that search.
	return `SELECT column1, coalesce(recent.result, memo.result) AS found, coalesce(recent.checksum, memo.checksum)
		FROM (VALUES ` + wanted.String()[1:] + `)
		LEFT JOIN memo ON memo.key = column2
		LEFT JOIN recent ON recent.key = iif(memo.outcome <> 1, NULL, column2)
			AND (memo.key IS NULL OR ` + improves(recentTable, mainTable) + `)
		WHERE found IS NOT NULL`
}

// Lookup implements [store.Memo]. It fails rather than return a damaged result.
func (m *Memo) Lookup(ctx context.Context, keys []engine.Key) ([]engine.Result, error) {
	results := make([]engine.Result, len(keys))
	query, width := m.findMany, keysPerQuery
	if len(keys) <= 4 {
		query, width = m.findOne, 1
	}
	// A query is over in microseconds, and watching a context would cost it two goroutines.
	unwatched := context.WithoutCancel(ctx)
	args := make([]any, width)
	for wanted := range slices.Chunk(inKeyOrder(keys, results), width) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		clear(args)
		for i, w := range wanted {
			args[i] = w.key[:]
		}
		if err := find(unwatched, query, args, wanted); err != nil {
			return nil, m.db.Fail("read", err)
		}
	}
	return results, nil
}

// A want is a key to look up, and the place for its result.
type want struct {
	prefix uint64 // of the key
	key    *engine.Key
	result *engine.Result
}

// inKeyOrder lets a look-up read each page once.
func inKeyOrder(keys []engine.Key, results []engine.Result) []want {
	wanted := make([]want, len(keys))
	for i := range keys {
		wanted[i] = want{prefix: prefix(&keys[i]), key: &keys[i], result: &results[i]}
	}
	slices.SortFunc(wanted, func(a, b want) int { return cmp.Compare(a.prefix, b.prefix) })
	return wanted
}

func find(ctx context.Context, query *sql.Stmt, args []any, wanted []want) error {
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
		w := wanted[i]
		if err := w.result.UnmarshalBinary(result); err != nil || sum != checksum(w.key[:], result) {
			return fmt.Errorf("the entry %v is damaged: run 'fangems memo verify --repair'", *w.key)
		}
	}
	return rows.Err()
}

func checksum(key, result []byte) int64 {
	return int64(crc32.Update(crc32.ChecksumIEEE(key), crc32.IEEETable, result))
}
