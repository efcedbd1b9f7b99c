//go:build linux

package local

import (
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/fangems/fangems/test/kit/testserver"
)

// withMemo returns a user who has solved a corpus, and the export of their memo.
func withMemo(t *testing.T) (*user, testserver.Corpus, string) {
	t.Helper()
	u, corpus := newUser(t), testserver.NamedCorpus(t, "modest200")
	u.run(0, "", "solve", corpus.In)
	return u, corpus, u.run(0, "", "memo", "export").says("exported").stdout.String()
}

func TestAMemoGoesToPostgresAndBackUnchanged(t *testing.T) {
	t.Parallel()
	database := "FANGEMS_POSTGRES=" + testserver.NewDatabase(t)
	u, corpus, export := withMemo(t)
	u.env = append(u.env, database)
	u.run(1, export, "memo", "import", "--cluster").says("fangems migrate")
	u.run(0, "", "migrate")
	u.run(0, export, "memo", "import", "--cluster").says(" 0 known already, 0 refused")
	u.run(0, export, "memo", "import", "--cluster").says(": 0 saved")
	u.run(0, "", "memo", "verify", "--cluster")
	back := u.run(0, "", "memo", "export", "--cluster").prints(export).stdout.String()

	other := newUser(t)
	other.run(0, back, "memo", "import", "--trust", "-q").says()
	other.run(0, "", "memo", "export").prints(export)
	if n := other.run(0, "", "solve", "--format=jsonl", corpus.In).from("search"); n != 0 {
		t.Errorf("%d boards were searched again", n)
	}
	other.run(0, "", "solve", corpus.In).prints(corpus.Want)

	u.run(0, "", "memo", "purge", "--cluster", "--engine=1")
	if shared, local := u.entries("--cluster"), u.entries(); shared != 0 || local != strings.Count(export, "\n") {
		t.Errorf("after purging the shared memo it has %d entries, and the local one %d", shared, local)
	}
}

func TestAPoisonedImportIsRefusedOrRepaired(t *testing.T) {
	t.Parallel()
	_, corpus, export := withMemo(t)
	solved := regexp.MustCompile(`"solved","length":\d+,"moves":\[.*?\]`)
	lines := strings.SplitAfter(export, "\n")
	lines = lines[:len(lines)-1]
	for !solved.MatchString(lines[1]) {
		lines = append(lines[1:], lines[0])
	}
	lines[1] = solved.ReplaceAllString(lines[1], `"unsolvable"`)
	poisoned := strings.Join(lines, "")

	u := newUser(t)
	u.run(3, "junk\n"+poisoned, "memo", "import").says("stdin: line 1: ", "stdin: line 3: it says unsolvable", "2 refused")
	u.run(0, "", "solve", corpus.In).prints(corpus.Want)

	u = newUser(t)
	u.run(0, poisoned, "memo", "import", "--trust")
	u.run(0, "", "memo", "verify", "--sample=0")
	u.run(3, "", "memo", "verify").says("it says unsolvable")
	u.run(0, "", "memo", "verify", "--all", "--repair").says("it says unsolvable")
	u.run(0, "", "memo", "verify").says()
	u.run(0, "", "solve", corpus.In).prints(corpus.Want)
}

func TestADamagedEntryIsLeftOutAndRemoved(t *testing.T) {
	t.Parallel()
	u, corpus, export := withMemo(t)
	u.must(u.holdSQL("UPDATE memo SET result = x'ff' WHERE key = (SELECT min(key) FROM memo)").Close())
	_, rest, _ := strings.Cut(export, "\n")
	u.run(3, "", "memo", "export", "-q").prints(rest).says("damaged")
	u.run(0, "", "memo", "verify", "--repair").says("damaged")
	u.run(0, "", "solve", "-q", corpus.In).prints(corpus.Want).says()
}

func TestPurgeDeletesOnlyWhatItIsTold(t *testing.T) {
	t.Parallel()
	u, _, export := withMemo(t)
	all := strings.Count(export, "\n")
	u.must(u.holdSQL("UPDATE memo SET saved = saved - 40 * 86400 WHERE key IN (SELECT key FROM memo LIMIT 10)").Close())
	u.env = append(u.env, "FANGEMS_ALL=1", "FANGEMS_OLDER_THAN=1s")
	for _, step := range []struct {
		flags      string
		code, left int
	}{
		{"", 2, all},
		{"--engine=0", 2, all},
		{"--all --engine=1", 2, all},
		{"--all --postgres=unused", 2, all},
		{"--engine=2", 0, all},
		{"--older-than=41d", 0, all},
		{"--older-than=30d --engine=1", 0, all - 10},
		{"--all", 0, 0},
	} {
		u.run(step.code, "", strings.Fields("memo purge "+step.flags)...)
		if left := u.entries(); left != step.left {
			t.Fatalf("%q left %d entries, want %d", step.flags, left, step.left)
		}
	}
	u.run(0, u.run(0, "", "memo", "export").prints("").stdout.String(), "memo", "import")
}

func TestPurgeActsOnTheMemoThatWasTyped(t *testing.T) {
	t.Parallel()
	database := testserver.NewDatabase(t)
	u, _, export := withMemo(t)
	all := strings.Count(export, "\n")
	u.env = append(u.env, "FANGEMS_POSTGRES="+database, "FANGEMS_CACHE="+u.memoPath())
	u.run(0, "", "migrate")
	u.run(0, export, "memo", "import", "--trust", "--cluster")
	u.run(0, export, "memo", "import", "--trust", "--cache=typed.db")

	u.run(2, "", "memo", "purge", "--all", "--postgres", database).says("--postgres needs --cluster", "--help")
	u.run(2, "", "memo", "purge", "--all", "--cluster", "--cache=typed.db").says("give one of them", "--help")
	u.env = append(u.env, "FANGEMS_CLUSTER=1")
	u.run(0, "", "memo", "purge", "--all", "--cache=typed.db").prints(fmt.Sprintf("deleted %d entries from typed.db\n", all))
	if shared, local := u.entries(), u.entries("--cluster=false"); shared != all || local != all {
		t.Errorf("of %d entries, the shared memo has %d and the local one %d", all, shared, local)
	}

	server, err := url.Parse(database)
	u.must(err)
	if stats := u.run(0, "", "memo", "stats", "--json").stdout.String(); !strings.Contains(stats, server.Host+server.Path) {
		t.Errorf("the stats do not name the database: %s", stats)
	}
	u.run(0, "", "memo", "purge", "--all").
		prints(fmt.Sprintf("deleted %d entries from the shared memo in Postgres at %s%s\n", all, server.Host, server.Path))
}

func TestLookingAtAMemoDoesNotMakeOne(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(0, "", "memo", "stats").says("there is no memo")
	u.run(0, "", "memo", "purge", "--all").says("there is no memo")
	u.run(1, "", "memo", "export").says("there is no memo")
	u.run(1, "", "memo", "verify").says("there is no memo")
	u.run(1, "", "memo", "import", "absent.jsonl").says("absent.jsonl")
	u.run(2, "", "memo", "nonsense")
	if _, err := os.Stat(u.memoPath()); err == nil {
		t.Error("it made a memo")
	}
}
