package sqlite

import "fmt"

// The entries are in two tables of one shape. Keys are hashes, so a group of new
// rows rewrites a page for each row, or else the whole table. Once the file is
// large they therefore go to recent, which stays small, and later move to memo
// in the order of their keys.
//
// A key may be in both. Its row in recent counts only if it improves on the other.
const (
	mainTable   = "memo"
	recentTable = "recent"

	columns = "key, result, checksum, outcome, depth, engine, saved, board"

	// withoutRecent opens a query of a read-only file from before that table.
	withoutRecent = "WITH recent AS (SELECT * FROM memo LIMIT 0) "
)

// improves is engine.Result.Improves, for the names of two rows.
func improves(row, old string) string {
	return fmt.Sprintf("(%[2]s.outcome = 1 AND (%[1]s.outcome = 2 OR %[1]s.depth > %[2]s.depth))", row, old)
}

// improvesOnAny is the condition that a row improves on what a table has for its key, if anything.
func improvesOnAny(row, table string) string {
	return fmt.Sprintf("NOT EXISTS (SELECT 1 FROM %s AS old WHERE old.key = %s.key AND NOT %s)", table, row, improves(row, "old"))
}

// The conditions that a row counts.
var (
	countsInMain = "(memo.outcome <> 1 OR NOT EXISTS (SELECT 1 FROM recent WHERE recent.key = memo.key AND " +
		improves(recentTable, mainTable) + "))"
	countsInRecent = improvesOnAny(recentTable, mainTable)
)

// selectEntries yields some columns of the rows that count and meet a condition.
func selectEntries(columns, condition string) string {
	return fmt.Sprintf("SELECT %[1]s FROM memo WHERE %[2]s AND %[3]s UNION ALL SELECT %[1]s FROM recent WHERE %[2]s AND %[4]s",
		columns, condition, countsInMain, countsInRecent)
}

// upsert stores in a table those rows of a query that improve on it. OR FAIL spares
// SQLite a journal for each statement, which the whole transaction makes needless.
func upsert(table, query string) string {
	return fmt.Sprintf(`INSERT OR FAIL INTO %s (%s) %s
		ON CONFLICT (key) DO UPDATE SET
			result = excluded.result, checksum = excluded.checksum, outcome = excluded.outcome,
			depth = excluded.depth, engine = excluded.engine, saved = excluded.saved
		WHERE %s`, table, columns, query, improves("excluded", table))
}
