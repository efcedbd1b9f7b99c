package local

import (
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/wire"
	"github.com/fangems/fangems/test/kit/testserver"
)

// The suites in packages batch and web run against this backend too. These tests need its file.

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) *Backend {
	b, err := Open(t.Context(), Config{Path: filepath.Join(dir, "batches.db"), Logger: slog.New(slog.NewTextHandler(t.Output(), nil))})
	check(t, err)
	t.Cleanup(func() { check(t, b.Close()) })
	return b
}

func (b *Backend) execute(t *testing.T, statements string, args ...any) {
	t.Helper()
	check(t, b.file.write(t.Context(), 0, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(t.Context(), statements, args...)
		return err
	}))
}

func (b *Backend) lines(t *testing.T, id string, line func(corpus.Answer) string) string {
	var all strings.Builder
	for a, err := range b.Collect(t.Context(), id, batch.CollectOptions{}) {
		check(t, err)
		all.WriteString(line(a) + "\n")
	}
	return all.String()
}

// testdata/version1.sql is a running batch as version 1 of the file holds it. It must always resume.
func TestVersion1Resumes(t *testing.T) {
	t.Parallel()
	rows, err := os.ReadFile("testdata/version1.sql")
	check(t, err)
	b := open(t, t.TempDir())
	b.execute(t, string(rows))
	b.file.requestReview()
	got := b.lines(t, "00000000000a", func(a corpus.Answer) string {
		return fmt.Sprintf("%s %d %s %q %s %q", a.File, a.Number, a.Status, a.Moves, a.Source, a.Error)
	})
	const want = `old.in 1 solved "L" memo ""
old.in 2 gave-up "" search "out of time"
old.in 3 invalid "" inspection "line 12: no good"
old.in 4 solved "D" search ""
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestDamageIsAnErrorAndNotAnAnswer(t *testing.T) {
	t.Parallel()
	b := open(t, t.TempDir())
	submitted, err := b.Submit(t.Context(), corpus.NewReader(strings.NewReader("####\n#1 #\n####\n"), corpus.ReadOptions{}), batch.SubmitOptions{})
	check(t, err)
	b.execute(t, "UPDATE sheets SET answers = ?", wire.EncodeAnswers([]wire.Answer{{Position: 7, Status: corpus.Unsolvable, Source: corpus.FromMemo}}))
	if _, err := b.Pick(t.Context(), submitted.ID, []int64{0}, 1<<30); !errors.Is(err, wire.ErrDamaged) {
		t.Errorf("got %v, want damaged data", err)
	}
}

func TestSweepTakesOnlyAbandonedUploads(t *testing.T) {
	t.Parallel()
	b := open(t, t.TempDir())
	const live, dead = "00000000000a", "00000000000b"
	for id, silence := range map[string]time.Duration{live: -time.Hour, dead: time.Hour} {
		b.execute(t, "INSERT INTO batches (id, name, max_moves, timeout_ns, created_at, round_at, changed_at) VALUES (?, '', 0, 0, 0, 0, ?)", id, time.Now().Add(-silence).UnixMilli())
	}
	check(t, b.sweep(t.Context()))
	left, err := b.Batches(t.Context())
	check(t, err)
	if _, err := b.Batch(t.Context(), dead); len(left) != 1 || !errors.Is(err, batch.ErrNotFound) {
		t.Errorf("the sweep left %+v", left)
	}
}

func TestTwoServersMayShareAFile(t *testing.T) {
	t.Parallel()
	dir, boards := t.TempDir(), testserver.NamedCorpus(t, "modest200")
	first, second := open(t, dir), open(t, dir)
	file, err := os.Open(boards.In)
	check(t, err)
	defer file.Close()
	submitted, err := first.Submit(t.Context(), corpus.NewReader(file, corpus.ReadOptions{}), batch.SubmitOptions{MaxMoves: 18})
	check(t, err)
	second.file.requestReview()
	if got := second.lines(t, submitted.ID, func(a corpus.Answer) string { return a.JudgeLine() }); got != boards.Want {
		t.Errorf("got\n%s", got)
	}
	if b, err := first.Batch(t.Context(), submitted.ID); err != nil || b.Finished != 200 || b.State != batch.Done {
		t.Errorf("got %+v and %v", b, err)
	}
}
