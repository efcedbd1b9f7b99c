package postgres_test

import (
	"testing"

	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/store/postgres"
	"github.com/fangems/fangems/test/kit/memotest"
	"github.com/fangems/fangems/test/kit/testserver"
)

func TestConformance(t *testing.T) {
	memotest.Run(t, func(t *testing.T) store.Memo {
		url := testserver.NewDatabase(t)
		if _, err := postgres.Migrate(t.Context(), url); err != nil {
			t.Fatal(err)
		}
		memo, err := postgres.Open(t.Context(), url)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = memo.Close() })
		return memo
	})
}
