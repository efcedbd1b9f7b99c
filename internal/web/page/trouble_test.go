package page_test

import (
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/web"
	"github.com/fangems/fangems/test/kit/testserver"
	"github.com/fangems/fangems/test/kit/webtest"
)

const dimmed = "getComputedStyle($('.live')).color != getComputedStyle(document.body).color"

// namesOnce wants each view to have the banner, and no other word of the service or of an error.
func (p *tab) namesOnce(service string, views ...string) {
	p.t.Helper()
	for _, view := range views {
		p.visit(view)
		p.sees("#outage", service)
		p.inSight("#outage .notice")
		p.is(fmt.Sprintf("document.body.innerText.split(%q).length - 1", service), "1")
		p.is("$$('main .notice:not(.gentle, :empty)').length", "0")
	}
}

func TestAnOutageIsNamedOnceAndClears(t *testing.T) {
	postgres := testserver.NewPostgres(t, testserver.PostgresOptions{})
	p := newTab(t, webtest.Options{Cluster: true, Postgres: postgres})
	p.open("#/batches")
	p.drop("hard.in", "3 6\n"+row+"\n\n"+webtest.Hard(0))
	p.sees("#summary", "50% of 2 cases")
	batch := p.script("location.hash")
	p.is(dimmed, "false")

	p.Redis.Stop()
	p.sees("#outage", "Redis")
	p.is(dimmed, "true")
	p.is("[1, 3].map((i) => $$('.figures .value')[i].innerText)", "–,–")
	p.namesOnce("Redis", "#/cluster", "#/batches")
	p.is("$$('#batches td').slice(5, 7).map((td) => td.innerText)", "–,–")
	p.namesOnce("Redis", "#/solve")
	p.press("button.primary")
	p.await("/service (to come|is) back/.test($('#answer').innerText)", "true")
	p.check(p.Redis.Start())
	p.is("$('#outage').innerText", "")

	p.visit(batch)
	p.sees("#summary", "50% of 2 cases")
	p.sees("#cases", "pending")
	postgres.Stop()
	p.sees("#outage", "Postgres")
	p.is("[1, 3].map((i) => $$('.figures .value')[i].innerText)", "–,–")
	p.legible(".live")
	p.enter("[name=status]", "solved")
	p.sees("#cases", "Waiting for the service")
	p.is("$$('#cases tbody tr').length + $('#range').innerText", "0")
	p.namesOnce("Postgres", batch+"?status=solved")
	p.is(dimmed, "true")
	p.press("#cancel")
	p.sees("main .notice", "Could not cancel the batch. Try again when the service is back.")
	p.namesOnce("Postgres", "#/solve", "#/cluster", "#/batches")
	p.check(postgres.Start())
	p.is("$('#outage').innerText", "")
	p.sees("#batches", "hard.in")
	p.is(dimmed, "false")
}

// execute runs statements in the cluster's database.
func (p *tab) execute(statements ...string) {
	p.t.Helper()
	conn, err := pgx.Connect(p.t.Context(), p.Postgres)
	p.check(err)
	defer conn.Close(p.t.Context())
	for _, statement := range statements {
		_, err = conn.Exec(p.t.Context(), statement)
		p.check(err)
	}
}

func TestADatabaseWithNoSchemaSaysToMigrate(t *testing.T) {
	p := newTab(t, webtest.Options{Cluster: true, NoWorker: true})
	p.open("#/batches")
	p.sees("#batches", "No batches yet")
	p.execute("DROP SCHEMA public CASCADE", "CREATE SCHEMA public")
	p.namesOnce("fangems migrate", "#/batches", "#/cluster")
	p.lacks("body", "is down")
}

func TestAReadOnlyDatabaseIsNotBlamedOnTheWorkers(t *testing.T) {
	p := newTab(t, webtest.Options{Cluster: true, NoWorker: true, Postgres: testserver.NewPostgres(t, testserver.PostgresOptions{})})
	batch := "#/batches/" + p.submit("hard.in", webtest.Hard(0))
	p.open(batch)
	p.sees("#summary", "No worker is running")
	// No worker can write its heartbeat there, so their absence proves nothing.
	p.execute("ALTER SYSTEM SET default_transaction_read_only = on", "SELECT pg_reload_conf()")
	for view, text := range map[string]string{batch: "Memo hits", "#/batches": "hard.in", "#/cluster": "Queue depth"} {
		p.namesOnce("read-only", view)
		p.sees("main", text)
		p.lacks("main", "No worker")
	}
}

func TestMessagesSpeakThePagesLanguage(t *testing.T) {
	p := newTab(t, webtest.Options{Cluster: true, NoWorker: true})
	p.onPhone()
	p.open("#/cluster")
	p.sees("#cluster .notice", "No worker is running")
	p.inSight("#cluster .notice")
	p.sees("#cluster", "begins anew when the server starts")
	p.visit("#/solve")
	p.press("button.primary")
	p.sees("#answer", "Could not solve the board. No worker is running")
	p.lacks("#answer", "`")

	for text, want := range map[string]string{
		"out of time: the search needs more than 10m0s (--timeout)": "out of time: the search needs more than 10 min",
		solve.TimedOut(time.Minute, 22).Error():                     "out of time: the search needs more than 1 min, and ruled out solutions of up to 22 moves",
		"out of time: the analysis does not fit in 1.5s":            "out of time: the analysis does not fit in 1.5 s",
		"out of memory: the search needs more than 64 MiB":          "out of memory: the search needs more than 64 MiB",
	} {
		got := p.script(fmt.Sprintf("import('./static/js/wording.js').then(({reason}) => reason(%q))", text))
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestATokenIsCheckedBeforeItIsKept(t *testing.T) {
	const token = "a+b/c=%41\"<&#?`"
	p := newTab(t, webtest.Options{Config: web.Config{Token: token}})
	p.open("#/batches")
	p.sees("h1", "Enter the token")

	other := openTab(t, p.Server, p.front)
	other.open("#token=" + token)
	other.sees("main", "Board as text")
	p.is("$('h1')?.textContent", "Batches")

	other.open("#token=old")
	other.sees("main .notice", "wrong or out of date")
	other.sees("main", "Board as text")
	other.is("location.href.includes('old')", "false")
	other.is("localStorage['fangems.token']", token)

	other.script("localStorage.clear()")
	other.open("#token=" + url.QueryEscape(token))
	other.sees("main", "Board as text")
}
