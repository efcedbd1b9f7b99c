package progress

import (
	"errors"
	"fmt"
	"testing"

	"github.com/fangems/fangems/internal/db"
	"github.com/fangems/fangems/internal/solve"
)

func TestAdviceFollowsItsCause(t *testing.T) {
	cause := errors.New("no")
	for _, test := range []struct {
		err  error
		want string
	}{
		{cause, "no"},
		{
			&db.ServerError{Service: "Redis", Place: "a:1", Err: cause},
			"cannot reach Redis at a:1: no; start one with `docker compose up -d redis`, or name yours with --redis or FANGEMS_REDIS",
		},
		{
			&db.ServerError{Service: "Postgres", Place: "a:1", Err: cause},
			"cannot reach Postgres at a:1: no; start one with `docker compose up -d postgres`, or name yours with --postgres or FANGEMS_POSTGRES",
		},
		{
			&db.ServerError{Service: "Redis", Place: "a:1", Refused: true, Err: cause},
			"cannot use Redis at a:1: no; check --redis or FANGEMS_REDIS",
		},
		{
			&db.ServerError{Service: "Postgres", Place: "a:1", Refused: true, Err: cause},
			"cannot use Postgres at a:1: no; check --postgres or FANGEMS_POSTGRES",
		},
		{&solve.GaveUpError{Reason: solve.OutOfMemory + ": 1 MiB"}, "out of memory: 1 MiB (--memory)"},
		{&solve.GaveUpError{Reason: solve.OutOfTime + ": 1s"}, "out of time: 1s (--timeout)"},
		{&solve.GaveUpError{Reason: "too many positions: 9; out of time: 1s"}, "too many positions: 9 (--max-positions); out of time: 1s (--timeout)"},
		{errors.New("out of time: stored as text"), "out of time: stored as text (--timeout)"},
		{errors.New("the system is out of memory: no"), "the system is out of memory: no"},
		{&solve.GaveUpError{Reason: "a panic"}, "a panic"},
	} {
		if got := Explain(fmt.Errorf("before: %w; after", test.err)); got != "before: "+test.want+"; after" {
			t.Errorf("Error gives %q, want %q in it", got, test.want)
		}
		if got := Advise(test.want); got != test.want {
			t.Errorf("a second hint: %q", got)
		}
	}
}
