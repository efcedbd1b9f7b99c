//go:build linux

package compat

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/test/kit/rig"
	"github.com/fangems/fangems/test/kit/testserver"
)

// A batch is the part of a batch's status that does not depend on the clock.
type batch struct {
	Name     string `json:"name"`
	State    string `json:"state"`
	Total    int    `json:"total"`
	Finished int    `json:"finished"`
	Invalid  int    `json:"invalid"`
	GaveUp   int    `json:"gave_up"`
}

func wantBatch(t *testing.T, status string, want batch) {
	t.Helper()
	if got := decode[batch](t, status); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestMemoOpens(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"memo.db", "5efed42/memo.db"} {
		checkMemo(t, newProgram(t).With("FANGEMS_CACHE="+copyOf(t, name)))
	}
}

func TestExportImports(t *testing.T) {
	t.Parallel()
	program := newProgram(t)
	run(t, program, 0, "memo", "import", "testdata/export.jsonl")
	checkMemo(t, program)
}

// checkMemo expects the entries of export.jsonl in the program's local memo.
func checkMemo(t *testing.T, program rig.Program) {
	t.Helper()
	if diff := cmp.Diff(entries(t, fixture(t, "export.jsonl")), entries(t, run(t, program, 0, "memo", "export"))); diff != "" {
		t.Errorf("the entries differ (-release +today):\n%s", diff)
	}
	run(t, program, 0, "memo", "verify", "--all")

	sources := run(t, program, exitIncomplete, "solve", "--format", "csv", "--fields", "source", "testdata/first.in")
	if strings.Contains(sources, "search") || !strings.Contains(sources, "memo") {
		t.Errorf("the memo knows every board, yet the sources are:\n%s", sources)
	}
	sameAs(t, "first.csv", run(t, program, exitIncomplete, "solve", "--format", "csv", "--fields", answerFields, "testdata/first.in"))
	// The memo knows these only to three moves, so most are searched further.
	sameAs(t, "second.csv", run(t, program, 0, "solve", "--format", "csv", "--fields", answerFields, "testdata/second.in"))
}

type entry struct {
	Key      string   `json:"key"`
	Status   string   `json:"status"`
	Length   int      `json:"length"`
	MaxMoves int      `json:"max_moves"`
	Moves    []string `json:"moves"`
	Board    []string `json:"board"`
}

func entries(t *testing.T, export string) map[string]entry {
	t.Helper()
	byKey := map[string]entry{}
	for line := range strings.Lines(export) {
		if e := decode[entry](t, line); e.Key != "" {
			byKey[e.Key] = e
		}
	}
	return byKey
}

func TestEmbeddedBatchesFinish(t *testing.T) {
	t.Parallel()
	url := listen(t, newProgram(t), "serve", "--no-cache", "--batches", copyOf(t, "batches.db"))
	var (
		done      = url + "/api/v1/batches/85621b806cf3"
		gaveUp    = url + "/api/v1/batches/7cd69d14ab0b"
		cancelled = url + "/api/v1/batches/61a96bceee6a"
		running   = url + "/api/v1/batches/9f2ff165dab4"
	)
	get := func(url string) string { return call(t, http.StatusOK, http.MethodGet, url, "") }
	const answers = "/answers?format=csv&fields=" + answerFields

	wantBatch(t, get(done), batch{Name: "done", State: "done", Total: 27, Finished: 27, Invalid: 1})
	sameAs(t, "first.csv", get(done+answers))

	sameAs(t, "slow.csv", get(running+answers))
	wantBatch(t, get(running), batch{Name: "running", State: "done", Total: 26, Finished: 26})

	wantBatch(t, get(gaveUp), batch{Name: "gave-up", State: "done", Total: 27, Finished: 27, Invalid: 1, GaveUp: 22})
	partlyAs(t, "first.csv", get(gaveUp+answers), "gave-up", 22)
	if reasons := get(gaveUp + "/answers?format=csv&fields=error"); strings.Count(reasons, "out of time") != 22 {
		t.Errorf("want 22 cases out of time, got:\n%s", reasons)
	}
	call(t, http.StatusOK, http.MethodPost, gaveUp+"/retry?timeout=5m", "")
	sameAs(t, "first.csv", get(gaveUp+answers))

	wantBatch(t, get(cancelled), batch{Name: "cancelled", State: "cancelled", Total: 26, Finished: 4})
	partlyAs(t, "slow.csv", get(cancelled+answers), "pending", 22)
	call(t, http.StatusOK, http.MethodPost, cancelled+"/retry", "")
	sameAs(t, "slow.csv", get(cancelled+answers))
}

// partlyAs expects the answers of a fixture, but for so many cases of another status.
func partlyAs(t *testing.T, name, got, status string, cases int) {
	t.Helper()
	want := strings.SplitAfter(fixture(t, name), "\n")
	lines := strings.SplitAfter(got, "\n")
	found := 0
	for i := range min(len(lines), len(want)) {
		if strings.Contains(lines[i], ","+status+",") {
			lines[i] = want[i]
			found++
		}
	}
	if found != cases {
		t.Errorf("%d cases are %s, not %d", found, status, cases)
	}
	sameAs(t, name, strings.Join(lines, ""))
}

// A storedCluster is what a release left: a batch that is done, and two whose tasks are in Redis.
type storedCluster struct {
	folder               string
	done, queued, packed string
	// asOriginal makes the restored database pass for the one that was dumped, so that it keeps its queue.
	asOriginal string
}

var storedClusters = map[string]storedCluster{
	"schema 3": {"", "f6f6620c9d10", "6392033d433b", "522103247b37", "UPDATE public.fangems_schema SET is_applied = true WHERE version_id <> 2"},
	"schema 8": {"5efed42/", "690c1ecd64f5", "7d4ee1dbe5d9", "92d0826c167a", "UPDATE public.installation SET home = public.address_of(tableoid)"},
}

func TestARoleHasItsRightsOnNewTablesToo(t *testing.T) {
	t.Parallel()
	url := restorePostgres(t, storedClusters["schema 8"])
	conn, err := pgx.Connect(t.Context(), url)
	must(t, err)
	defer conn.Close(t.Context())
	// It stands for the workers' role, since every server has it.
	_, err = conn.Exec(t.Context(), `GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO pg_monitor`)
	must(t, err)
	run(t, newProgram(t).Using("", url), 0, "migrate")
	var lacking []string
	err = conn.QueryRow(t.Context(), `
		SELECT array_agg(privilege || ' ' || tablename) FROM pg_tables, unnest('{SELECT,INSERT,UPDATE,DELETE}'::text[]) AS privilege
		WHERE schemaname = 'public' AND NOT has_table_privilege('pg_monitor', format('%I.%I', schemaname, tablename), privilege)`).Scan(&lacking)
	if err != nil || len(lacking) > 0 {
		t.Errorf("the role lacks %v: %v", lacking, err)
	}
}

func TestClusterFinishes(t *testing.T) {
	t.Parallel()
	for name, stored := range storedClusters {
		t.Run(name+" with its tasks", func(t *testing.T) {
			t.Parallel()
			queue := testserver.NewRedis(t)
			restoreRedis(t, queue.Addr(), stored)
			checkCluster(t, queue.URL(), stored)
		})
		t.Run(name+" with an empty Redis", func(t *testing.T) {
			t.Parallel()
			checkCluster(t, testserver.NewRedis(t).URL(), stored)
		})
	}
}

func checkCluster(t *testing.T, redisURL string, stored storedCluster) {
	t.Helper()
	done, queued, packed := stored.done, stored.queued, stored.packed
	program := newProgram(t).Using(redisURL, restorePostgres(t, stored))
	status := func(id string) string { return run(t, program, 0, "status", "--json", id) }
	collect := func(id string, code int) string {
		return run(t, program, code, "collect", "--format", "csv", "--fields", answerFields, id)
	}
	run(t, program, 0, "migrate")

	wantBatch(t, status(done), batch{Name: "done", State: "done", Total: 27, Finished: 27, Invalid: 1})
	wantBatch(t, status(queued), batch{Name: "queued", State: "running", Total: 24, Finished: 8})
	wantBatch(t, status(packed), batch{Name: "packed", State: "running", Total: 26, Finished: 4})
	sameAs(t, "first.csv", collect(done, exitIncomplete))

	// No worker runs yet, so only the stored memo can answer these.
	sameAs(t, "first.csv", run(t, program, exitIncomplete,
		"solve", "--cluster", "--format", "csv", "--fields", answerFields, "testdata/first.in"))

	worker := listen(t, program, "worker")
	sameAs(t, "second.csv", collect(queued, 0))
	sameAs(t, "slow.csv", collect(packed, 0))
	wantBatch(t, status(queued), batch{Name: "queued", State: "done", Total: 24, Finished: 24})
	wantBatch(t, status(packed), batch{Name: "packed", State: "done", Total: 26, Finished: 26})
	run(t, program, 0, "memo", "verify", "--cluster", "--all")

	call(t, http.StatusOK, http.MethodGet, worker+"/healthz", "")
	call(t, http.StatusOK, http.MethodGet, worker+"/metrics", "")
}

// restorePostgres returns the URL of a new database that holds the dump.
func restorePostgres(t *testing.T, stored storedCluster) string {
	t.Helper()
	url := testserver.NewDatabase(t)
	conn, err := pgx.Connect(t.Context(), url)
	must(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), fixture(t, stored.folder+"postgres.sql"))
	must(t, err)
	_, err = conn.Exec(t.Context(), stored.asOriginal)
	must(t, err)
	return url
}

// restoreRedis runs redis.txt: a command to a line, as quoted words with tabs between them.
func restoreRedis(t *testing.T, addr string, stored storedCluster) {
	t.Helper()
	client := redis.NewClient(&redis.Options{Addr: addr})
	defer client.Close()
	for _, line := range fixtureLines(t, stored.folder+"redis.txt") {
		var command []any
		for quoted := range strings.SplitSeq(line, "\t") {
			word, err := strconv.Unquote(quoted)
			must(t, err)
			command = append(command, word)
		}
		must(t, client.Do(t.Context(), command...).Err())
	}
}
