package pgdb_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/migrations"
	"github.com/fangems/fangems/test/kit/clustertest"
	"github.com/fangems/fangems/test/kit/testserver"
)

func TestMain(m *testing.M) { clustertest.Main(m) }

func TestMigrationsAreNumberedWithoutAGap(t *testing.T) {
	files, err := fs.Glob(migrations.Postgres(), "*.sql")
	clustertest.Check(t, err)
	for i, file := range files {
		if !strings.HasPrefix(file, fmt.Sprintf("%05d_", i+1)) {
			t.Errorf("migration %d is %s", i+1, file)
		}
	}
}

func TestMigrationsAtOnceApplyEachOnce(t *testing.T) {
	url := testserver.NewDatabase(t)
	var (
		group   errgroup.Group
		applied atomic.Int64
	)
	for range 4 {
		group.Go(func() error {
			n, err := pgdb.Migrate(t.Context(), url)
			applied.Add(int64(n))
			return err
		})
	}
	if err := group.Wait(); err != nil || applied.Load() != pgdb.SchemaVersion {
		t.Errorf("applied %d: %v", applied.Load(), err)
	}
}

func TestWrongSchemaSaysWhatToDo(t *testing.T) {
	want := func(err error, advice string) {
		t.Helper()
		if !errors.Is(err, pgdb.ErrSchema) || !strings.Contains(err.Error(), advice) {
			t.Errorf("got %v, want the advice %q", err, advice)
		}
	}
	_, err := pgdb.Open(t.Context(), testserver.NewDatabase(t), pgdb.Client)
	want(err, "fangems migrate")

	in := clustertest.New(t)
	in.SQL(`DELETE FROM fangems_schema WHERE version_id > 1`)
	_, err = pgdb.Open(t.Context(), in.Postgres, pgdb.Client)
	want(err, "fangems migrate")

	in.SQL(`INSERT INTO fangems_schema (version_id, is_applied) VALUES (999, true)`)
	_, err = pgdb.Open(t.Context(), in.Postgres, pgdb.Client)
	want(err, "upgrade")
	_, err = pgdb.Migrate(t.Context(), in.Postgres)
	want(err, "upgrade")
}

func TestSearchPathMakesAnotherInstallation(t *testing.T) {
	in := clustertest.New(t)
	for _, path := range []string{"Second", "%22Third%20one%22,public"} {
		if n, err := pgdb.Migrate(t.Context(), in.Postgres+"&search_path="+path); err != nil || int64(n) != pgdb.SchemaVersion {
			t.Fatalf("in %s, applied %d: %v", path, n, err)
		}
	}
	var ids int
	in.SQL(`SELECT count(*) FROM (SELECT id FROM installation UNION SELECT id FROM second.installation UNION SELECT id FROM "Third one".installation) AS ids`, &ids)
	if ids != 3 {
		t.Errorf("%d IDs", ids)
	}
}
