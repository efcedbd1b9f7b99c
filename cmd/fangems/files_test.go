//go:build unix

package main_test

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"github.com/fangems/fangems/test/kit/testserver"
)

const oneRowBoard = "3 5\n#####\n#1 1#\n#####\n"

func contentsOf(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestUntidyInputsBesideTheProject(t *testing.T) {
	t.Parallel()
	dir, ok := testserver.Shared(t, "inputs")
	if !ok {
		t.Skip("the untidy files, in ../shared/inputs, are not there")
	}
	for _, line := range strings.Split(strings.TrimSpace(contentsOf(t, dir, "expected.tsv")), "\n")[1:] {
		columns := strings.Split(line, "\t")
		name, code, message := columns[0], columns[1], columns[2]
		var stderr bytes.Buffer
		cmd := shellIn(t, dir, "fangems solve --no-cache "+name)
		cmd.Stderr = &stderr
		got, _ := cmd.Output()
		stem, _, _ := strings.Cut(name, ".")
		if string(got) != contentsOf(t, dir, stem+".out") || strconv.Itoa(cmd.ProcessState.ExitCode()) != code ||
			message != "allowed" && (message == "required") != (stderr.Len() > 0) {
			t.Errorf("%s: got %q, %v and %q", name, got, cmd.ProcessState, &stderr)
		}
	}
}

func TestStoppedRunKeepsTheOlderOutput(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		for _, flag := range []string{"-o stdin.out", "--out-dir ."} {
			dir := t.TempDir()
			cmd := shellIn(t, dir, "echo older > stdin.out; exec fangems solve --no-cache "+flag)
			stdin, _ := cmd.StdinPipe()
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			// More than the pipe and the solver hold, so answers have been written. The pipe then stays open.
			if _, err := io.WriteString(stdin, strings.Repeat(oneRowBoard, 100_000)); err != nil {
				t.Fatal(err)
			}
			if err := cmd.Process.Signal(signal); err != nil || cmd.Wait() == nil {
				t.Errorf("%v, %s: %v, %v", signal, flag, err, cmd.ProcessState)
			}
			entries, _ := os.ReadDir(dir)
			mayLitter := signal == syscall.SIGKILL && !hasUnnamedFiles(dir)
			if contentsOf(t, dir, "stdin.out") != "older\n" || len(entries) != 1 && !mayLitter {
				t.Errorf("%v, %s: left %v", signal, flag, entries)
			}
		}
	}
}

// hasUnnamedFiles reports whether dir is on a file system with O_TMPFILE.
func hasUnnamedFiles(dir string) bool {
	const tmpfile = 0o20000000
	if runtime.GOOS != "linux" {
		return false
	}
	file, err := os.OpenFile(dir, os.O_RDWR|syscall.O_DIRECTORY|tmpfile, 0o600)
	return err == nil && file.Close() == nil
}

func TestTypedBoardGetsAHintAndItsAnswerAtOnce(t *testing.T) {
	t.Parallel()
	cmd := shellIn(t, t.TempDir(), "exec fangems solve --no-cache")
	screen, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	lines := bufio.NewScanner(screen)
	if !lines.Scan() || !strings.Contains(lines.Text(), "Ctrl-D") {
		t.Errorf("the hint is %q", lines.Text())
	}
	_, _ = screen.WriteString(oneRowBoard)
	for lines.Text() != "L" {
		if !lines.Scan() {
			t.Fatal("no answer came")
		}
	}
	_, _ = screen.WriteString("\x04")
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestShowHasColourOnlyOnATerminalThatWantsIt(t *testing.T) {
	t.Parallel()
	for setting, want := range map[string]bool{"TERM=xterm": true, "NO_COLOR=1": false, "TERM=dumb": false} {
		cmd := shellIn(t, testserver.Root(t), setting+" fangems show --no-cache examples/boards.in")
		screen, err := pty.Start(cmd)
		if err != nil {
			t.Fatal(err)
		}
		drawn, _ := io.ReadAll(screen) // a terminal ends with an error
		if err := cmd.Wait(); err != nil || bytes.Contains(drawn, []byte("\x1b[")) != want || bytes.Contains(drawn, []byte("▲")) != want {
			t.Errorf("%s: %v\n%s", setting, err, drawn)
		}
		_ = screen.Close()
	}
}

func TestPictureInTheDocsIsCurrent(t *testing.T) {
	t.Parallel()
	root := testserver.Root(t)
	got, err := shellIn(t, root, "fangems show --no-cache --svg examples/boards.in").Output()
	if err != nil || string(got) != contentsOf(t, root, "docs", "images", "solution.svg") {
		t.Errorf("run: fangems show examples/boards.in -o docs/images/solution.svg (%v)", err)
	}
}

func TestClusterTakesManyFilesAsSolveDoes(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cmd := shellIn(t, dir, `set -e
		fangems migrate
		fangems worker 2> /dev/null & trap "kill $!; wait" EXIT
		mkdir -p t/a t/b
		fangems generate -n 50 -o t/a/1.in
		fangems generate -n 50 --seed 2 --fields case,board | sed 's/"case"/"id"/' | gzip > t/b/1.in.gz
		sed '1s/50/51/' t/a/1.in > t/short.in
		sed '4s/^#/x/' t/a/1.in > t/damaged.in
		for where in --no-cache --cluster; do
			flags="$where --strict --fields file,case,id,status,moves,key,error,board"
			fangems solve t $flags --out-dir "./out$where" 2> /dev/null || echo "exit $?"
			fangems solve t $flags -o "./out$where/all" 2> /dev/null || echo "exit $?"
		done
		diff -r out--no-cache out--cluster
		cd out--cluster; grep -c id\": all a/1.out b/1.out; ls`)
	cmd.Env = append(cmd.Env, "FANGEMS_POSTGRES="+testserver.NewDatabase(t), "FANGEMS_REDIS="+testserver.NewRedis(t).URL())
	want := strings.Repeat("exit 3\n", 4) + "all:50\na/1.out:0\nb/1.out:50\na\nall\nb\n"
	if got, err := cmd.CombinedOutput(); err != nil || !strings.HasSuffix(string(got), want) {
		t.Errorf("%v:\n%s", err, got)
	}
}
