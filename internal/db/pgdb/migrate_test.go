package pgdb_test

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/migrations"
	"github.com/fangems/fangems/test/kit/clustertest"
	"github.com/fangems/fangems/test/kit/testserver"
)

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	clustertest.Check(t, err)
	t.Cleanup(func() { conn.Close(t.Context()) })
	return conn
}

func execute(t *testing.T, conn *pgx.Conn, sql string) {
	t.Helper()
	_, err := conn.Exec(t.Context(), sql)
	clustertest.Check(t, err)
}

func text(t *testing.T, conn *pgx.Conn, sql string) (value string) {
	t.Helper()
	clustertest.Check(t, conn.QueryRow(t.Context(), sql).Scan(&value))
	return value
}

func TestARefusedMigrationCreatesNothingAndGivesTheWayOut(t *testing.T) {
	const objects = `SELECT concat_ws(' ', (SELECT count(*) FROM pg_class), (SELECT count(*) FROM pg_proc), (SELECT count(*) FROM pg_namespace))`
	for _, test := range []struct {
		name, setUp, options string
		asOwner              bool
		says                 []string
		mend, mendOptions    string
	}{
		{
			name: "a table", setUp: `CREATE TABLE tasks (title text)`, asOwner: true,
			says: []string{`"tasks"`, "search_path=fangems"}, mendOptions: "&search_path=fangems",
		},
		{
			name: "a function", setUp: `CREATE FUNCTION retry_batch(bigint, bigint) RETURNS integer RETURN 1`, asOwner: true,
			says: []string{`"retry_batch"`, "search_path=fangems"}, mendOptions: "&search_path=fangems",
		},
		{
			name: "no right to create tables",
			says: []string{"schema public", "USAGE and CREATE"}, mend: `GRANT CREATE ON SCHEMA public TO {role}`,
		},
		{
			name: "no right to use the schema", setUp: `REVOKE ALL ON SCHEMA public FROM PUBLIC`,
			says: []string{"USAGE and CREATE"}, mend: `GRANT USAGE, CREATE ON SCHEMA public TO {role}`,
		},
		{
			name: "no right to create the schema", options: "&search_path=fangems",
			says: []string{"owner of the database"}, mend: `ALTER DATABASE {database} OWNER TO {role}`,
		},
		{
			name: "read-only", setUp: `ALTER DATABASE {database} SET default_transaction_read_only = on`, asOwner: true,
			says: []string{"read-only", "primary"}, mend: `ALTER DATABASE {database} RESET ALL`,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			ownerURL := testserver.NewDatabase(t)
			owner := connect(t, ownerURL)
			role, url := testserver.NewRole(t, ownerURL)
			if test.asOwner {
				url = ownerURL
			}
			names := strings.NewReplacer("{role}", role, "{database}", owner.Config().Database)
			execute(t, owner, names.Replace(test.setUp))
			before := text(t, owner, objects)

			_, err := pgdb.Migrate(t.Context(), url+test.options)
			for _, want := range append(test.says, "changed nothing") {
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("got %v, want %q", err, want)
				}
			}
			if after := text(t, owner, objects); after != before {
				t.Errorf("the tables, functions and schemas went from %s to %s", before, after)
			}

			execute(t, owner, names.Replace(test.mend))
			_, err = pgdb.Migrate(t.Context(), url+test.options+test.mendOptions)
			clustertest.Check(t, err)
		})
	}
}

func TestAnUpgradeKeepsTheQueueOfAnOriginalOnly(t *testing.T) {
	const reload = `CREATE TEMP TABLE dumped AS TABLE fangems_schema; TRUNCATE fangems_schema; INSERT INTO fangems_schema TABLE dumped`
	for name, test := range map[string]struct {
		begin, end string
		keeps      bool
	}{
		"the original":                 {keeps: true},
		"the original, frozen":         {end: "VACUUM (FULL, FREEZE)", keeps: true},
		"a restore":                    {end: reload},
		"a restore in one transaction": {begin: "BEGIN", end: "COMMIT"},
	} {
		t.Run(name, func(t *testing.T) {
			url := testserver.NewDatabase(t)
			conn := connect(t, url)
			execute(t, conn, test.begin)
			migrateToVersion3(t, conn)
			execute(t, conn, test.end)
			before := text(t, conn, `SELECT id FROM installation`)

			_, err := pgdb.Migrate(t.Context(), url)
			clustertest.Check(t, err)
			if after := text(t, conn, `SELECT id FROM installation WHERE home = address_of(tableoid)`); (after == before) != test.keeps {
				t.Errorf("the ID went from %s to %s", before, after)
			}
		})
	}
}

// migrateToVersion3 does what the programs of that version did: a transaction for each migration.
func migrateToVersion3(t *testing.T, conn *pgx.Conn) {
	t.Helper()
	execute(t, conn, `CREATE TABLE fangems_schema (version_id bigint, is_applied boolean)`)
	files, err := fs.Glob(migrations.Postgres(), "0000[1-3]_*.sql")
	clustertest.Check(t, err)
	for _, file := range files {
		sql, err := fs.ReadFile(migrations.Postgres(), file)
		clustertest.Check(t, err)
		up, _, _ := strings.Cut(string(sql), "-- +goose Down")
		execute(t, conn, up+"INSERT INTO fangems_schema VALUES ("+file[:5]+", true)")
	}
}
