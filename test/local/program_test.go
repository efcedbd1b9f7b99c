//go:build linux

package local

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/testserver"
)

// A user runs the program in a home of their own, with none of the caller's settings.
type user struct {
	*testing.T
	home   string
	env    []string
	prefix []string // a command that runs the program, such as a shell that sets a limit
}

func newUser(t *testing.T) *user {
	t.Helper()
	home := t.TempDir()
	return &user{T: t, home: home, env: []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}}
}

func (u *user) memoPath() string { return filepath.Join(u.home, ".cache", "fangems", "memo.db") }

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

// A process is a run of the program.
type process struct {
	*user
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer
}

func (u *user) command(stdin string, args ...string) *process {
	u.Helper()
	line := slices.Concat(u.prefix, []string{testserver.Binary(u.T)}, args)
	p := &process{user: u, cmd: exec.CommandContext(u.Context(), line[0], line[1:]...)}
	p.cmd.Dir, p.cmd.Env = u.home, u.env
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = strings.NewReader(stdin), &p.stdout, &p.stderr
	return p
}

// run runs the program to its end, and checks its exit code.
func (u *user) run(code int, stdin string, args ...string) *process {
	u.Helper()
	p := u.command(stdin, args...)
	u.must(p.cmd.Start())
	return p.wait(code)
}

// converse starts the program with pipes for its input and output.
func (u *user) converse(args ...string) (*process, io.WriteCloser, *bufio.Scanner) {
	u.Helper()
	p := u.command("", args...)
	p.cmd.Stdin, p.cmd.Stdout = nil, nil
	stdin, err := p.cmd.StdinPipe()
	u.must(err)
	stdout, err := p.cmd.StdoutPipe()
	u.must(err)
	u.must(p.cmd.Start())
	return p, stdin, bufio.NewScanner(stdout)
}

func (p *process) wait(code int) *process {
	p.Helper()
	if err := p.cmd.Wait(); p.cmd.ProcessState.ExitCode() != code {
		p.Fatalf("%v: %v, want exit code %d\n%s", p.cmd.Args[1:], err, code, &p.stderr)
	}
	return p
}

func (p *process) prints(want string) *process {
	p.Helper()
	if got := p.stdout.String(); got != want {
		p.Errorf("%v printed\n%.500s\nwant\n%.500s", p.cmd.Args[1:], got, want)
	}
	return p
}

// says checks that standard error has exactly one line for each phrase, in order.
// It passes over news of a long search, which depends on the machine's speed.
func (p *process) says(phrases ...string) *process {
	p.Helper()
	lines := strings.SplitAfter(p.stderr.String(), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, ", still searching after ") })
	ok := len(lines) == len(phrases)+1
	for i, phrase := range phrases {
		ok = ok && strings.Contains(lines[i], phrase)
	}
	if !ok {
		p.Errorf("%v said\n%swant a line for each of %q", p.cmd.Args[1:], &p.stderr, phrases)
	}
	return p
}

// from counts the jsonl answers that have a source.
func (p *process) from(source string) int {
	return strings.Count(p.stdout.String(), `"source":"`+source+`"`)
}

// peakMemory is for a process that still runs. What wait4 reports would include the test's own peak.
func (p *process) peakMemory() int64 {
	p.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	p.must(err)
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kib int64
	_, err = fmt.Sscan(rest, &kib)
	p.must(err)
	return kib << 10
}

// entries counts a memo.
func (u *user) entries(flags ...string) int {
	u.Helper()
	var stats struct{ Entries int }
	u.must(json.Unmarshal(u.run(0, "", append([]string{"memo", "stats", "--json"}, flags...)...).stdout.Bytes(), &stats))
	return stats.Entries
}

// text writes boards with no count before them, so that more may follow.
func text(boards ...engine.Board) string {
	var text strings.Builder
	for _, b := range boards {
		fmt.Fprintf(&text, "%d %d\n%v\n\n", b.Height(), b.Width(), b)
	}
	return text.String()
}

const (
	easy       = "4 6\n######\n#1 #2#\n#2  1#\n######\n\n"
	easyAnswer = "LUDL\n"
	invalid    = "3 3\n###\n#x#\n###\n\n"
)

// endless has no solution, for the two gems in its corner, and more states than any machine can hold.
const endless = `12 26
##########################
#1 2 3 @ 1 2 3 @ 1 2 3 @ #
# @ # @   @ @ #   @ @ @ ##
#  @   @ #   @  @   #  @ #
# #  @ @  @ #  @ @    @  #
#@  @  #  @   @  # @ @  @#
#  #  @  @ @#   @     # @#
# @  @  #    @ @  @#    @#
#   # @   @ @  #   @ #####
# @    @ #   @   @  ##1@1#
#  @ #    @    # @   #####
##########################

`
