//go:build linux

package local

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/testserver"
)

func TestAnInterruptedSolveKeepsItsResults(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		u := newUser(t)
		boards := text(boardtest.Boards(boardtest.Level, 50, 3)...)
		p, stdin, stdout := u.converse("solve", "--max-moves=0", "--memory=2GiB")
		fmt.Fprint(stdin, boards+endless) // and the input stays open
		for range 50 {
			stdout.Scan()
		}
		u.must(p.cmd.Process.Signal(signal))
		if stdout.Scan() {
			t.Errorf("the interrupted board got the line %q", stdout.Text())
		}
		p.wait(1).says("interrupted")
		if again := u.run(0, boards, "solve", "--format=jsonl"); again.from("search") != 0 || again.from("memo") == 0 {
			t.Errorf("after %v:\n%s", signal, &again.stdout)
		}
	}
}

func TestABoardPastItsLimitsIsGivenUp(t *testing.T) {
	t.Parallel()
	for flag, reason := range map[string]string{"--timeout=1s": "out of time", "--memory=2MiB": "out of memory"} {
		u := newUser(t)
		p := u.run(3, easy+endless+easy, "solve", "-q", "--max-moves=0", flag)
		p.prints(easyAnswer + "gave-up\n" + easyAnswer).says("gave up: " + reason)
		if got := u.entries(); got != 1 {
			t.Errorf("%s: the memo has %d entries, want only the solved board", flag, got)
		}
	}
}

// Past a ulimit the runtime would crash, so the most jobs that are taken must fit.
func TestJobsFitAUlimitOrAreRefused(t *testing.T) {
	t.Parallel()
	corpus := testserver.NamedCorpus(t, "judge2000")
	u := newUser(t)
	u.prefix = []string{"sh", "-c", `ulimit -d 400000 && exec "$@"`, "sh"}
	refusal := u.run(2, "", "solve", "--jobs=1024", corpus.In).says("have room for", "--help")
	_, rest, _ := strings.Cut(refusal.stderr.String(), "have room for ")
	var most int
	_, err := fmt.Sscan(rest, &most)
	u.must(err)
	// What the runtime holds at its start varies by a few megabytes.
	u.run(0, "", "solve", fmt.Sprint("--jobs=", most-2), corpus.In).prints(corpus.Want)
}

func TestAUlimitIsNamedAndNotTheBudget(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.prefix = []string{"sh", "-c", `ulimit -d 300000 && exec "$@"`, "sh"}
	p := u.run(3, endless, "analyze", "-q", "--jobs=1", "--memory=12GiB", "--max-moves=2", "--max-positions=0", "--fields=positions")
	if p.says("the system is out of memory"); strings.Contains(p.stderr.String(), "--memory") {
		t.Errorf("the budget is blamed: %s", &p.stderr)
	}
}

// The queues are at their fullest when many boards wait behind a hard one.
func TestTheProcessStaysWithinItsBudget(t *testing.T) {
	t.Parallel()
	const budget, allowance = 48 << 20, 64 << 20
	u := newUser(t)
	file, err := os.Create(filepath.Join(u.home, "boards.in"))
	u.must(err)
	for seed := range uint64(100) {
		if seed%25 == 24 {
			fmt.Fprint(file, strings.Replace(endless, "@", " ", int(seed/25)))
		}
		fmt.Fprint(file, text(boardtest.Boards(boardtest.Level, 1000, seed)...))
	}
	u.must(file.Close())
	for _, cache := range []string{"--no-cache", "--cache=memo.db"} {
		t.Run(cache, func(t *testing.T) {
			t.Parallel()
			p, stdin, stdout := newUser(t).converse("solve", "--jobs=4", "--remember=all", "--max-moves=0", "--timeout=2s",
				fmt.Sprint("--memory=", budget), cache, file.Name(), "-")
			gaveUp := 0
			for range 100_004 {
				if stdout.Scan(); stdout.Text() == "gave-up" {
					gaveUp++
				}
			}
			peak := p.peakMemory()
			fmt.Fprint(stdin, easy)
			stdin.Close()
			p.wait(3)
			if t.Logf("%s: a peak of %d MiB", cache, peak>>20); gaveUp != 4 || peak > budget+allowance {
				t.Errorf("%s: %d given up, with a peak of %d MiB", cache, gaveUp, peak>>20)
			}
		})
	}
}

func TestABrokenMemoCostsAWarningAndNoAnswer(t *testing.T) {
	t.Parallel()
	corpus := testserver.NamedCorpus(t, "modest200")
	input := text(boardtest.Boards(boardtest.Level, 4000, 4)...)
	want := corpus.Want + newUser(t).run(0, input, "solve", "--no-cache").stdout.String()
	rewrite := func(u *user, change func([]byte) []byte) {
		data, err := os.ReadFile(u.memoPath())
		u.must(err)
		u.must(os.WriteFile(u.memoPath(), change(data), 0o600))
	}
	for name, fault := range map[string]struct {
		warning   string
		stillRead bool
		cause     func(*user)
	}{
		"not a database": {"move it away", false, func(u *user) {
			rewrite(u, func([]byte) []byte { return bytes.Repeat([]byte("junk"), 2000) })
		}},
		"cut short": {"move it away", false, func(u *user) { rewrite(u, func(data []byte) []byte { return data[:5000] }) }},
		"damaged pages": {"move it away", false, func(u *user) {
			rewrite(u, func(data []byte) []byte { return append(data[:4096], bytes.Repeat([]byte{0x55}, len(data)-4096)...) })
		}},
		"a changed result": {"memo verify --repair", false, func(u *user) { u.holdSQL("UPDATE memo SET result = x'0200'").Close() }},
		"too new":          {"upgrade fangems", false, func(u *user) { u.holdSQL("PRAGMA user_version = 1000").Close() }},
		"a folder":         {"not a file", false, func(u *user) { u.env = append(u.env, "FANGEMS_CACHE="+u.home) }},
		"no home":          {"--cache", false, func(u *user) { u.env = []string{"LANG=C"} }},
		"locked":           {"kept it locked", true, func(u *user) { u.holdSQL("BEGIN IMMEDIATE") }},
		"protected file":   {"read-only", true, func(u *user) { u.protect(u.memoPath(), 0o400) }},
		"protected folder": {"lacks the -wal file", false, func(u *user) {
			u.must(errors.Join(os.Remove(u.memoPath()+"-wal"), os.Remove(u.memoPath()+"-shm")))
			u.protect(filepath.Dir(u.memoPath()), 0o500)
		}},
		// Past this limit a write fails, as on a full disk.
		"full from the start": {"disk", true, func(u *user) { u.prefix = []string{"sh", "-c", `ulimit -f 1 && exec "$@"`, "sh"} }},
		"filling up":          {"disk", true, func(u *user) { u.prefix = []string{"sh", "-c", `ulimit -f 128 && exec "$@"`, "sh"} }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			u.run(0, "", "solve", corpus.In)
			fault.cause(u)
			u.run(0, input, "solve", "-q", corpus.In, "-").prints(want).says(fault.warning).says("fangems: warning: solving anyway")
			if searched := u.run(0, "", "solve", "--format=jsonl", corpus.In).from("search"); fault.stillRead != (searched == 0) {
				t.Errorf("%d known boards were searched again", searched)
			}
		})
	}
}

// holdSQL runs a statement on the memo, on a connection that stays open until it is closed or the test ends.
func (u *user) holdSQL(statement string) io.Closer {
	u.Helper()
	db, err := sql.Open("sqlite", u.memoPath())
	u.must(err)
	u.Cleanup(func() { db.Close() })
	_, err = db.ExecContext(u.Context(), statement)
	u.must(err)
	return db
}

// protect takes away the right to write, and from root the power to write anyway.
func (u *user) protect(path string, mode os.FileMode) {
	u.Helper()
	u.must(os.Chmod(path, mode))
	u.Cleanup(func() { u.must(os.Chmod(path, 0o700)) })
	if os.Geteuid() == 0 {
		u.prefix = []string{testserver.Program(u.T, "setpriv"), "--bounding-set=-dac_override", "--inh-caps=-dac_override"}
	}
}
