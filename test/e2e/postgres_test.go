//go:build linux

package e2e

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fangems/fangems/test/kit/testserver"
)

// documented returns what docs/postgres.md has from a text to the end of its code block.
func documented(t *testing.T, from string) string {
	t.Helper()
	_, rest, found := strings.Cut(readFile(t, "../../docs/postgres.md"), from)
	if !found {
		t.Fatalf("docs/postgres.md lacks %q", from)
	}
	block, _, _ := strings.Cut(rest, "```")
	return from + block
}

// on returns the cluster as it is reached by another Postgres URL.
func (c *cluster) on(postgres string) *cluster {
	return &cluster{t: c.t, program: c.program.Using(c.redis, postgres), redis: c.redis, postgres: postgres}
}

// shell runs a script in a new folder, with the cluster's settings and Postgres's programs.
func (c *cluster) shell(script string, env ...string) string {
	c.t.Helper()
	shell := exec.Command("sh", "-ec", `export PATH="$PROGRAMS:$PATH"; fangems() { "$PROGRAM" "$@"; }; `+script)
	shell.Dir = c.t.TempDir()
	shell.Env = slices.Concat(env, []string{
		"PROGRAMS=" + filepath.Dir(testserver.PostgresProgram(c.t, "pg_dump")), "PROGRAM=" + c.program.Path,
		"FANGEMS_POSTGRES=" + c.postgres, "FANGEMS_REDIS=" + c.redis,
	})
	output, err := shell.CombinedOutput()
	if err != nil {
		c.t.Fatalf("%v: %s", err, output)
	}
	return string(output)
}

func TestTheDocumentedQueriesReadTheMemo(t *testing.T) {
	t.Parallel()
	c, boards := newCluster(t), levels(50, 1)
	c.worker()
	in := writeBoards(t, append(boards, boards[6].Orient(3))...)
	c.enqueue("--name", "nightly", in)
	contains(t, c.shell(documented(t, "fangems collect nightly")), "{7,51}", "(1 row)")
	script := "psql -v ON_ERROR_STOP=1 \"$FANGEMS_POSTGRES\" <<'END'\n" + documented(t, "SELECT status, length") + "END\n"
	contains(t, c.shell(script), "unsolvable", "(3 rows)", "####")
	contains(t, c.run("status", "nightly"), "done")
	c.run("delete", "nightly")
	exits(t, c.start("collect", "nightly"), 1, "nightly")
}

func TestPostgresBehindPgBouncer(t *testing.T) {
	t.Parallel()
	database := testserver.NewDatabase(t)
	// With so few sessions, each serves many clients.
	pooler := testserver.NewPgBouncer(t, database, documented(t, "listen_addr")+"default_pool_size = 2")
	c := newClusterOn(t, testserver.NewRedis(t).URL(), pooler.URL())
	exits(t, c.start("migrate"), 0, "0 migrations")
	workers := []node{c.worker(), c.worker(), c.worker()}

	in := writeBoards(t, levels(500, 1)...)
	want := c.reference(in)
	id := c.enqueue(in)
	sameLines(t, c.run("collect", id), want)
	sameLines(t, c.run("solve", "--cluster", in), want)
	c.run("memo", "verify", "--cluster")
	c.run("memo", "stats", "--cluster")
	c.run("delete", id)
	c.run("memo", "purge", "--cluster", "--all")

	for _, w := range workers {
		if log := w.Stderr.String(); strings.Contains(log, "Postgres") {
			t.Errorf("a worker had trouble:\n%s", log)
		}
	}
	probe := c.on(pooler.URL() + "&default_query_exec_mode=exec")
	for range 10 {
		equal(t, "what is left on a pooled session", probe.number(`SELECT
			(SELECT count(*) FROM pg_prepared_statements)
			+ (SELECT count(*) FROM pg_listening_channels())
			+ (SELECT count(*) FROM pg_settings WHERE source = 'session' AND name <> 'application_name')`), 0)
	}
}

func TestPostgresRestoredBesideItsOriginal(t *testing.T) {
	t.Parallel()
	original, in := newCluster(t), writeBoards(t, levels(200, 1)...)
	id := original.enqueue(in)
	restored := original.on(testserver.NewDatabase(t))

	original.shell(documented(t, "pg_dump --"), "EMPTY_DATABASE="+restored.postgres)
	finishApart(t, original, restored, id, in)
}

func TestPostgresCopiedByItsFilesGetsANewID(t *testing.T) {
	t.Parallel()
	server := testserver.NewPostgres(t, testserver.PostgresOptions{})
	original, in := newClusterOn(t, testserver.NewRedis(t).URL(), server.URL()), writeBoards(t, levels(200, 1)...)
	id := original.enqueue(in)
	standby := server.NewStandby(t)
	must(t, standby.Promote(t.Context()))
	copied := original.on(standby.URL())
	equal(t, "the queue of a promoted standby", copied.queueName(), original.queueName())

	execute(t, copied.postgres, documented(t, "UPDATE installation"))
	finishApart(t, original, copied, id, in)
}

// finishApart finishes a queued batch in a copy, and only then in its original.
func finishApart(t *testing.T, original, duplicate *cluster, id, in string) {
	t.Helper()
	want, queued := original.reference(in), len(original.pendingTasks())
	duplicate.worker()
	sameLines(t, duplicate.run("collect", id), want)
	equal(t, "the original's tasks", len(original.pendingTasks()), queued)
	equal(t, "the original's answers", original.batch(id).Finished, 0)

	w := original.worker()
	sameLines(t, original.run("collect", id), want)
	equal(t, "the tasks that the original lost", w.metric("fangems_lost_tasks_total"), 0)
}

func TestPostgresOnTwoHosts(t *testing.T) {
	t.Parallel()
	primary := testserver.NewPostgres(t, testserver.PostgresOptions{})
	c := newClusterOn(t, testserver.NewRedis(t).URL(), primary.URL())
	standby := primary.NewStandby(t)
	link := c.link(primary.URL())
	_, linked, _ := strings.Cut(link.URL, "@")
	linked, _, _ = strings.Cut(linked, "/")
	c = c.on(testserver.WithHosts(primary.URL(), linked, standby.Addr()))
	w := c.worker()
	solves := func(seed uint64) {
		t.Helper()
		in := writeBoards(t, levels(20, seed)...)
		sameLines(t, c.run("solve", "--cluster", in), c.reference(in))
	}

	primary.Stop()
	says(t, w.Process, "Postgres is unavailable")
	exits(t, c.start("status"), 1, linked+" or "+standby.Addr(), "read-only on every host that answers")
	must(t, primary.Start())
	solves(1)

	link.Silence()
	must(t, standby.Promote(t.Context()))
	solves(2)
}

func TestPostgresCrashKeepsWhatWasPromised(t *testing.T) {
	t.Parallel()
	// The log stays in memory for so long, unless a commit asks for more.
	server := testserver.NewPostgres(t, testserver.PostgresOptions{Settings: []string{"synchronous_commit=off", "wal_writer_delay=10s"}})
	c, in := newClusterOn(t, testserver.NewRedis(t).URL(), server.URL()), writeBoards(t, levels(5, 1)...)
	crash := func() {
		t.Helper()
		server.Crash()
		must(t, server.Start())
	}
	crash()
	id := c.enqueue(in)
	crash()
	equal(t, "the state", c.batch(id).State, "running")

	c.run("cancel", id)
	crash()
	equal(t, "the state", c.batch(id).State, "cancelled")

	c.run("retry", id)
	w := c.worker()
	sameLines(t, c.run("collect", id), c.reference(in))
	w.Kill()
	crash()
	equal(t, "the state", c.batch(id).State, "done")
	equal(t, "the memo's entries", c.number("SELECT count(*) FROM memo"), 5)
}

func TestPostgresPublishingAllTables(t *testing.T) {
	t.Parallel()
	database := testserver.NewDatabase(t)
	execute(t, database, "CREATE PUBLICATION everything FOR ALL TABLES")
	c, in := newClusterOn(t, testserver.NewRedis(t).URL(), database), writeBoards(t, levels(5, 1)...)
	id := c.enqueue(in)
	c.worker()
	sameLines(t, c.run("collect", id), c.reference(in))
	c.run("delete", id)
	equal(t, "the answers", c.number("SELECT count(*) FROM answers"), 0)
	equal(t, "the tables that could not be published", c.number(`SELECT count(*) FROM pg_class c
		WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' AND relreplident <> 'f'
			AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary)`), 0)
}

func TestPostgresRoleWithTheDocumentedRights(t *testing.T) {
	t.Parallel()
	owner := newCluster(t)
	role, url := testserver.NewRole(t, owner.postgres)
	execute(t, owner.postgres, strings.ReplaceAll(documented(t, "GRANT USAGE"), "solver", role))
	c, in := owner.on(url), writeBoards(t, levels(20, 1)...)
	c.worker()
	id := c.enqueue(in)
	sameLines(t, c.run("collect", id), c.reference(in))
	c.run("delete", id)
}
