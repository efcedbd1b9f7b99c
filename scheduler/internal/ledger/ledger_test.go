//go:build linux

package ledger_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/scheduler/internal/ledger"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/test/kit/clustertest"
	"github.com/fangems/fangems/test/kit/rig"
	"github.com/fangems/fangems/test/kit/testserver"
)

func TestMain(m *testing.M) { clustertest.Main(m) }

func open(t *testing.T, in *clustertest.Installation, url string) *ledger.Ledger {
	t.Helper()
	conn, err := cluster.Open(t.Context(), in.Redis.URL(), url, pgdb.Client, in.Logger)
	clustertest.Check(t, err)
	l := ledger.New(conn)
	t.Cleanup(conn.Close)
	t.Cleanup(l.StopListening)
	return l
}

func newLink(t *testing.T, url string) *rig.Link {
	t.Helper()
	link, err := rig.NewLink(url)
	clustertest.Check(t, err)
	t.Cleanup(link.Cut)
	return link
}

// patient only keeps a broken test from hanging.
func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func second[T any](_ T, err error) error { return err }

type call func(context.Context, *ledger.Ledger) error

// longCalls all use the table batches or the table memo.
func longCalls() map[string]call {
	return map[string]call{
		"delete":       func(ctx context.Context, l *ledger.Ledger) error { return l.Delete(ctx, 1) },
		"delete ended": func(ctx context.Context, l *ledger.Ledger) error { return second(l.DeleteEnded(ctx, time.Hour)) },
		"retry":        func(ctx context.Context, l *ledger.Ledger) error { return second(l.Reopen(ctx, 1, nil)) },
		"memo stats":   func(ctx context.Context, l *ledger.Ledger) error { return second(l.Memo.Stats(ctx)) },
		"memo purge":   func(ctx context.Context, l *ledger.Ledger) error { return second(l.Memo.Purge(ctx, store.Filter{})) },
		"memo delete":  func(ctx context.Context, l *ledger.Ledger) error { return second(l.Memo.Delete(ctx, nil)) },
	}
}

func TestEveryBoundedCallEndsOnASilentLink(t *testing.T) {
	t.Parallel()
	in := clustertest.New(t)
	entries := []store.Entry{{Board: clustertest.Boards(1)[0], Result: engine.Result{Outcome: engine.Unsolvable}}}
	calls := map[string]call{}
	calls["memo save"] = func(ctx context.Context, l *ledger.Ledger) error { return second(l.Memo.Save(ctx, entries)) }
	calls["sweep"] = func(ctx context.Context, l *ledger.Ledger) error { return second(l.DeleteAbandoned(ctx, time.Hour)) }
	calls["ping"] = func(ctx context.Context, l *ledger.Ledger) error { return l.DB.CheckSchema(ctx) }
	calls["vacuum"] = func(ctx context.Context, l *ledger.Ledger) error { return second(l.Vacuum(ctx)) }
	calls["memo look-up"] = func(ctx context.Context, l *ledger.Ledger) error {
		return second(l.Memo.Lookup(ctx, make([]engine.Key, 2)))
	}
	calls["memo export"] = func(ctx context.Context, l *ledger.Ledger) error {
		for _, err := range l.Memo.All(ctx) {
			if err != nil {
				return err
			}
		}
		return nil
	}
	var running sync.WaitGroup
	for name, call := range calls {
		link := newLink(t, in.Postgres)
		l := open(t, in, link.URL)
		link.Silence()
		running.Go(func() {
			if err := call(patient(t), l); !errors.Is(err, pgdb.ErrSilent) {
				t.Errorf("%s: %v", name, err)
			}
			if err := errors.Join(link.Mend(), l.DB.CheckSchema(patient(t))); err != nil {
				t.Errorf("after %s: %v", name, err)
			}
		})
	}
	running.Wait()
}

// lock holds up every statement on some tables until it is released.
func lock(t *testing.T, url, tables string) (release func()) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	clustertest.Check(t, err)
	clustertest.Check(t, second(conn.Exec(t.Context(), "BEGIN; LOCK "+tables)))
	return func() { conn.Close(t.Context()) }
}

func awaitBlocked(t *testing.T, in *clustertest.Installation, calls int, age string) {
	t.Helper()
	clustertest.Await(t, "calls that have been blocked for "+age, func() bool {
		var blocked int
		time.Sleep(200 * time.Millisecond)
		in.SQL(`SELECT count(*) FROM pg_stat_activity
			WHERE datname = current_database() AND wait_event_type = 'Lock' AND query_start <= now() - interval '`+age+`'`, &blocked)
		return blocked == calls
	})
}

func TestLongCallsOutlastTheDeadline(t *testing.T) {
	t.Parallel()
	for name, reach := range map[string]func(*testing.T, string) string{
		"direct": func(_ *testing.T, url string) string { return url },
		"PgBouncer": func(t *testing.T, url string) string {
			return testserver.NewPgBouncer(t, url, "pool_mode = transaction\nauth_type = scram-sha-256").URL()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := clustertest.New(t)
			url, calls := reach(t, in.Postgres), longCalls()
			clustertest.Check(t, open(t, in, url).Create(t.Context(), batch.Record{ID: 1}, batch.SubmitOptions{}))
			release := lock(t, in.Postgres, "batches, memo")
			var running sync.WaitGroup
			defer running.Wait()
			defer release()
			for name, call := range calls {
				l := open(t, in, url)
				running.Go(func() {
					if err := call(patient(t), l); err != nil {
						t.Errorf("%s: %v", name, err)
					}
				})
			}
			awaitBlocked(t, in, len(calls), "10 seconds")
		})
	}
}

func TestNotificationsReturnAfterASilentLink(t *testing.T) {
	t.Parallel()
	in := clustertest.New(t)
	link := newLink(t, in.Postgres)
	changed, stop := open(t, in, link.URL).Watch(0)
	defer stop()
	await := func() {
		t.Helper()
		clustertest.Await(t, "a signal", func() bool { return len(changed) > 0 })
		<-changed
	}
	await()
	link.Silence()
	clustertest.Await(t, "the warning", func() bool { return in.Logged("cannot listen") > 0 })
	clustertest.Check(t, link.Mend())
	await()
	in.SQL(`SELECT pg_notify('fangems_' || id, '1') FROM installation`)
	await()
}

func TestReadOnlyIsNamedAndItsSessionsAreReplaced(t *testing.T) {
	t.Parallel()
	in := clustertest.New(t)
	operator, err := pgx.Connect(t.Context(), in.Postgres)
	clustertest.Check(t, err)
	defer operator.Close(t.Context())
	alter := "ALTER DATABASE " + operator.Config().Database
	clustertest.Check(t, second(operator.Exec(t.Context(), alter+" SET default_transaction_read_only = on")))

	l := open(t, in, in.Postgres)
	clustertest.Check(t, l.DB.CheckSchema(t.Context()))
	for _, err := range []error{l.DB.CheckWritable(t.Context()), l.Cancel(t.Context(), 1)} {
		if !errors.Is(err, pgdb.ErrReadOnly) || !cluster.MayPass(err) {
			t.Errorf("got %v, want a passing %v", err, pgdb.ErrReadOnly)
		}
	}
	clustertest.Check(t, second(operator.Exec(t.Context(), alter+" RESET ALL")))
	clustertest.Await(t, "a session that writes", func() bool { return l.DB.CheckWritable(t.Context()) == nil })
	clustertest.Check(t, l.Cancel(t.Context(), 1))
}

func TestVacuumSaysWhetherTheRoleMay(t *testing.T) {
	t.Parallel()
	in := clustertest.New(t)
	role, url := testserver.NewRole(t, in.Postgres)
	in.SQL(`GRANT SELECT ON ALL TABLES IN SCHEMA public TO ` + role)
	vacuum := func(want int) {
		t.Helper()
		allowed, err := open(t, in, url).Vacuum(t.Context())
		var vacuums int
		in.SQL(`SELECT pg_stat_get_vacuum_count('tasks'::regclass)`, &vacuums)
		if err != nil || vacuums != want || allowed != (want > 0) {
			t.Errorf("%d vacuums, want %d; allowed: %v (%v)", vacuums, want, allowed, err)
		}
	}
	vacuum(0)

	var hasMaintain bool
	in.SQL(`SELECT current_setting('server_version_num')::integer >= 170000`, &hasMaintain)
	if hasMaintain {
		in.SQL(`GRANT MAINTAIN ON tasks TO ` + role)
	} else {
		in.SQL(`ALTER TABLE tasks OWNER TO ` + role)
	}
	vacuum(1)
}
