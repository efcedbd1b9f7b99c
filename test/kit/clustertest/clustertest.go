// Package clustertest gives tests a private installation on real servers.
package clustertest

import (
	"bytes"
	"context"
	"flag"
	"io"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"go.uber.org/goleak"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/testserver"
)

// patience only keeps a broken test from hanging.
const patience = 3 * time.Minute

// Main runs a package's tests, and fails if they leak a goroutine.
func Main(m *testing.M) {
	// The tests mostly wait, so more can run at once than there are cores.
	if err := flag.Set("test.parallel", "8"); err != nil {
		panic(err)
	}
	// The shared Postgres lives as long as the process.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("os/exec.(*Cmd).Wait"))
}

// An Installation is a migrated database and a Redis of its own.
type Installation struct {
	Postgres string
	Redis    *testserver.Redis
	Logger   *slog.Logger

	tb  testing.TB
	log lockedBuffer
}

// New passes any arguments to Redis. The log is shown if the test fails.
func New(tb testing.TB, redisArgs ...string) *Installation {
	tb.Helper()
	in := &Installation{tb: tb, Postgres: testserver.NewDatabase(tb), Redis: testserver.NewRedis(tb, redisArgs...)}
	in.Logger = slog.New(slog.NewTextHandler(&in.log, nil))
	_, err := pgdb.Migrate(tb.Context(), in.Postgres)
	Check(tb, err)
	tb.Cleanup(func() {
		if tb.Failed() {
			tb.Log(in.log.text())
		}
	})
	return in
}

// Logged counts the times that some text has been logged.
func (in *Installation) Logged(text string) int { return strings.Count(in.log.text(), text) }

// SQL runs a statement, and scans its one row if there is anywhere to.
func (in *Installation) SQL(statement string, into ...any) {
	in.tb.Helper()
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, in.Postgres)
	Check(in.tb, err)
	defer conn.Close(ctx)
	if len(into) == 0 {
		_, err = conn.Exec(ctx, statement)
	} else {
		err = conn.QueryRow(ctx, statement).Scan(into...)
	}
	Check(in.tb, err)
}

// Check ends the test if there is an error.
func Check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Await waits for a change in another process, which sends no event.
func Await(tb testing.TB, what string, happened func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("waited in vain for %s", what)
		}
	}
}

// Boards returns small boards that all need a search, no two the same puzzle.
// A longer list starts with a shorter one.
func Boards(n int) []engine.Board {
	var boards []engine.Board
	seen := map[engine.Key]bool{}
	for _, b := range boardtest.Boards(boardtest.Level, 2*n+10, 1) {
		if _, settled := b.Inspect(); !settled && !seen[b.Canonical().Key] {
			boards = append(boards, b)
			seen[b.Canonical().Key] = true
		}
	}
	return boards[:n]
}

// A List is a [corpus.Cases] of one file.
type List struct {
	Cases []corpus.Case
	End   func() error // if not nil, is called in place of returning io.EOF
	next  int
}

// Cases lists boards as the cases of a file.
func Cases(boards ...engine.Board) *List {
	l := &List{}
	for i, b := range boards {
		l.Cases = append(l.Cases, corpus.Case{File: "boards.in", Number: i + 1, Line: 10*i + 2, Board: b})
	}
	return l
}

// Next implements [corpus.Cases].
func (l *List) Next() (corpus.Case, error) {
	if l.next < len(l.Cases) {
		l.next++
		return l.Cases[l.next-1], nil
	} else if l.End != nil {
		return corpus.Case{}, l.End()
	}
	return corpus.Case{}, io.EOF
}

// Files implements [corpus.Cases].
func (l *List) Files() []corpus.File { return []corpus.File{{Name: "boards.in", Cases: l.next}} }

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) text() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
