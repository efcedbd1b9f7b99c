//go:build linux

package local

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/testserver"
)

// ownerAndGuest returns two users of one memo, which only the first may write.
// The guest is the account 65534, so the test needs root.
func ownerAndGuest(t *testing.T) (owner, guest *user) {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("only root can run a program as another user")
	}
	owner = newUser(t)
	owner.env = append(owner.env, "FANGEMS_REMEMBER=all")
	owner.run(0, text(boardtest.Boards(boardtest.Level, 6000, 1)...), "solve")

	// The guest runs a copy of the program, since the original is in a private folder.
	program, err := os.ReadFile(testserver.Binary(t))
	owner.must(err)
	copied := filepath.Join(owner.home, "fangems")
	owner.must(os.WriteFile(copied, program, 0o700))
	memo := owner.memoPath()
	for _, path := range []string{filepath.Dir(owner.home), owner.home, copied, filepath.Join(owner.home, ".cache"), filepath.Dir(memo), memo} {
		owner.must(os.Chmod(path, 0o755))
	}
	prefix := []string{testserver.Program(t, "setpriv"), "--reuid=65534", "--regid=65534", "--clear-groups", "sh", "-c", `shift && exec "$0" "$@"`, copied}
	return owner, &user{T: t, home: owner.home, env: owner.env, prefix: prefix}
}

func TestAnotherUserExportsWhileTheOwnerWrites(t *testing.T) {
	t.Parallel()
	owner, guest := ownerAndGuest(t)
	before := owner.run(0, "", "memo", "export").stdout.String()

	// The export waits on its full pipe, with most of the memo still to read.
	export, _, lines := guest.converse("memo", "export", "-q")
	lines.Scan()
	exported := map[string]bool{lines.Text() + "\n": true}
	owner.run(0, text(boardtest.Boards(boardtest.Level, 12000, 2)...), "solve")
	for lines.Scan() {
		exported[lines.Text()+"\n"] = true
	}
	export.wait(0).says()
	for line := range strings.Lines(before) {
		if !exported[line] {
			t.Fatalf("the export lacks %s", line)
		}
	}
}

func TestAnotherUserSolvesWhileTheOwnerWrites(t *testing.T) {
	t.Parallel()
	owner, guest := ownerAndGuest(t)
	reader, toReader, fromReader := guest.converse("solve", "-q", "--fields=source")
	known := boardtest.Boards(boardtest.Level, 6000, 1)
	for round := range 6 {
		// The owner's runs end in the even rounds, and keep their log open in the odd ones.
		writer, toWriter, fromWriter := owner.converse("solve", "-q")
		ask(toWriter, fromWriter, text(boardtest.Boards(boardtest.Level, 2000, uint64(10+round))...), 2000)
		if round%2 == 0 {
			toWriter.Close()
			writer.wait(0).says()
		}
		sources := ask(toReader, fromReader, text(known[round*1000:][:1000]...), 1000)
		if strings.Contains(sources, "search") || !strings.Contains(sources, "memo") {
			t.Errorf("round %d: %d known boards were searched again", round, strings.Count(sources, "search"))
		}
		guest.run(0, "", "memo", "stats").says()
		if round%2 == 1 {
			toWriter.Close()
			writer.wait(0).says()
		}
	}
	toReader.Close()
	reader.wait(0).says()
	owner.run(0, "", "memo", "verify", "--sample=0").says()
}

// ask sends boards to a running solve, and returns its next lines.
func ask(stdin io.Writer, stdout *bufio.Scanner, boards string, lines int) string {
	go fmt.Fprint(stdin, boards)
	var answers strings.Builder
	for range lines {
		stdout.Scan()
		answers.WriteString(stdout.Text())
	}
	return answers.String()
}

func TestAnotherUserIsToldOfMissingRights(t *testing.T) {
	t.Parallel()
	owner, guest := ownerAndGuest(t)
	guest.run(1, "", "memo", "purge", "--all").says("it is read-only: permission denied")
	owner.must(os.Chmod(owner.memoPath(), 0o600))
	guest.run(1, "", "memo", "stats").says("may this user read it")
	owner.must(os.Chmod(filepath.Dir(owner.memoPath()), 0o700))
	guest.run(1, "", "memo", "stats").says("permission denied")
}
