package web_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/test/kit/testserver"
	"github.com/fangems/fangems/test/kit/webtest"
)

// solveHeld starts a cluster on a Postgres of its own, and returns once a
// request's search is held at the gate. The reply's body comes later.
func solveHeld(t *testing.T) (*client, *testserver.Postgres, <-chan string) {
	t.Parallel()
	postgres := testserver.NewPostgres(t, testserver.PostgresOptions{})
	c := start(t, webtest.Options{Cluster: true, Postgres: postgres})
	c.http.Timeout = 0
	body := make(chan string, 1)
	go func() {
		defer close(body)
		response, err := c.http.Do(c.request(t.Context(), "POST solve?format=judge", strings.NewReader(webtest.Hard(0))))
		if err == nil {
			defer response.Body.Close()
			content, _ := io.ReadAll(response.Body)
			body <- string(content)
		}
	}()
	c.Gate.Await(t, 1)
	return c, postgres, body
}

func TestASolveOutlastsARestartOfPostgres(t *testing.T) {
	c, postgres, body := solveHeld(t)
	postgres.Stop()
	time.Sleep(6 * time.Second) // so that the worker's last beat is too old when Postgres returns
	check(t, postgres.Start())
	time.Sleep(4 * time.Second) // longer than a request waits for a missing worker
	c.Gate.Open()
	equal(t, <-body, "L\n")
}

func TestAMissingSchemaIsNamedAsTheCause(t *testing.T) {
	t.Parallel()
	c := start(t, webtest.Options{Cluster: true, NoWorker: true})
	conn, err := pgx.Connect(t.Context(), c.Postgres)
	check(t, err)
	defer conn.Close(t.Context())
	var schema string
	check(t, conn.QueryRow(t.Context(), "SELECT relnamespace::regnamespace::text FROM pg_class WHERE oid = 'batches'::regclass").Scan(&schema))
	_, err = conn.Exec(t.Context(), "DROP SCHEMA "+schema+" CASCADE")
	check(t, err)
	for _, line := range []string{"POST solve", "POST batches", "GET batches", "GET cluster", "GET /readyz"} {
		c.do(http.StatusServiceUnavailable, line, easy).has(`"outage":"postgres-schema"`, "fangems migrate")
	}
}

func TestAReadOnlyPostgresIsNamedAsTheCause(t *testing.T) {
	c, postgres, body := solveHeld(t)
	conn, err := pgx.Connect(t.Context(), postgres.URL())
	check(t, err)
	defer conn.Close(t.Context())
	for _, statement := range []string{"ALTER SYSTEM SET default_transaction_read_only = on", "SELECT pg_reload_conf()"} {
		_, err = conn.Exec(t.Context(), statement)
		check(t, err)
	}
	const cause = "Postgres is read-only"
	reply{t: t, body: <-body}.has(cause)
	for _, line := range []string{"POST solve", "POST batches", "GET /readyz"} {
		c.do(http.StatusServiceUnavailable, line, cascade).has(cause)
	}
	c.do(http.StatusOK, "GET batches", "").has(cause)
}
