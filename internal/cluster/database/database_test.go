package database_test

import (
	"errors"
	"io/fs"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/fangems/fangems/internal/cluster/clustertest"
	"github.com/fangems/fangems/internal/cluster/database"
	"github.com/fangems/fangems/internal/testserver"
	"github.com/fangems/fangems/migrations"
)

func TestMain(m *testing.M) { clustertest.Main(m) }

func TestSchemaVersionIsTheLastMigration(t *testing.T) {
	if files, err := fs.Glob(migrations.Postgres(), "*.sql"); err != nil || len(files) != database.SchemaVersion {
		t.Errorf("the migrations are %v: %v", files, err)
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
			n, err := database.Migrate(t.Context(), url)
			applied.Add(int64(n))
			return err
		})
	}
	if err := group.Wait(); err != nil || applied.Load() != database.SchemaVersion {
		t.Errorf("applied %d: %v", applied.Load(), err)
	}
}

func TestWrongSchemaSaysWhatToDo(t *testing.T) {
	want := func(err error, advice string) {
		t.Helper()
		if !errors.Is(err, database.ErrSchema) || !strings.Contains(err.Error(), advice) {
			t.Errorf("got %v, want the advice %q", err, advice)
		}
	}
	_, err := database.Open(t.Context(), testserver.NewDatabase(t), database.Client)
	want(err, "fangems migrate")

	in := clustertest.New(t)
	in.SQL(`DELETE FROM fangems_schema WHERE version_id > 1`)
	_, err = database.Open(t.Context(), in.Postgres, database.Client)
	want(err, "fangems migrate")

	in.SQL(`INSERT INTO fangems_schema (version_id, is_applied) VALUES (999, true)`)
	_, err = database.Open(t.Context(), in.Postgres, database.Client)
	want(err, "upgrade")
	_, err = database.Migrate(t.Context(), in.Postgres)
	want(err, "upgrade")
}

func TestSearchPathMakesAnotherInstallation(t *testing.T) {
	in := clustertest.New(t)
	for _, path := range []string{"Second", "%22Third%20one%22,public"} {
		if n, err := database.Migrate(t.Context(), in.Postgres+"&search_path="+path); err != nil || n != database.SchemaVersion {
			t.Fatalf("in %s, applied %d: %v", path, n, err)
		}
	}
	var ids int
	in.SQL(`SELECT count(*) FROM (SELECT id FROM installation UNION SELECT id FROM second.installation UNION SELECT id FROM "Third one".installation) AS ids`, &ids)
	if ids != 3 {
		t.Errorf("%d IDs", ids)
	}
}
