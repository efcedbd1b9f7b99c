//go:build linux

package local

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/testserver"
)

func TestEveryCorpusOnEveryKernel(t *testing.T) {
	t.Parallel()
	for _, corpus := range testserver.Corpora(t) {
		for _, kernel := range engine.Kernels() {
			t.Run(corpus.Name+"/"+kernel, func(t *testing.T) {
				t.Parallel()
				u := newUser(t)
				u.run(0, "", "solve", "--kernel", kernel, corpus.In).prints(corpus.Want).says(" cases in ")
				u.run(0, "", "solve", corpus.In).prints(corpus.Want).says("from the memo")
			})
		}
	}
}

func TestSources(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	input := easy + "3 3\n###\n#1#\n###\n\n" + easy
	for _, step := range []struct{ flag, want string }{
		{"--no-cache", "search inspection search"},
		{"--jobs=4", "search inspection memo"},
		{"--jobs=1", "memo inspection memo"},
		{"--no-cache", "search inspection search"},
	} {
		got := strings.Fields(u.run(0, input, "solve", "-q", "--format=csv", "--fields=source", step.flag).says().stdout.String())
		if strings.Join(got[1:], " ") != step.want {
			t.Errorf("%s: got %v, want %s", step.flag, got[1:], step.want)
		}
	}
	if _, err := os.Stat(u.memoPath()); err != nil {
		t.Error(err)
	}
}

func TestSeveralSolvesShareANewMemo(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.env = append(u.env, "FANGEMS_REMEMBER=all")
	boards := boardtest.Boards(boardtest.Level, 30_000, 1)
	inputs := []string{text(boards[:15_000]...), text(boards[5000:20_000]...), text(boards[15_000:]...)}
	var solves []*process
	for _, input := range inputs {
		solves = append(solves, u.command(input, "solve", "-q"))
	}
	for _, p := range solves {
		u.must(p.cmd.Start())
	}
	for i, p := range solves {
		p.wait(0).says().prints(u.run(0, inputs[i], "solve", "--no-cache").stdout.String())
	}
	if n := u.run(0, text(boards...), "solve", "--format=jsonl").from("search"); n != 0 {
		t.Errorf("%d boards were searched again", n)
	}
}

func TestByDefaultALongRunLeavesCheapBoardsOut(t *testing.T) {
	t.Parallel()
	const boards = 30_000
	u := newUser(t)
	u.run(0, text(boardtest.Boards(boardtest.Level, boards, 5)...), "solve").says(" cases in ")
	if got := u.entries(); got < 3000 || got > boards/2 {
		t.Errorf("the memo has %d of %d boards, want the first few thousand", got, boards)
	}
}

func TestAnyOrderOfLimitsOverOneMemo(t *testing.T) {
	t.Parallel()
	input := text(boardtest.Boards(boardtest.Level, 200, 2)...)
	published := testserver.NamedCorpus(t, "published20").In // two of its boards take 19 moves
	limits := []int{0, 1, 2, 4, 7, 18, 19, 25}
	solve := func(u *user, limit int, flag string) *process {
		return u.run(0, input, "solve", flag, "--max-moves", strconv.Itoa(limit), "-", published)
	}
	cold := map[int]string{}
	for _, limit := range limits {
		cold[limit] = solve(newUser(t), limit, "--no-cache").stdout.String()
	}
	if !strings.Contains(cold[19], "\nRDRULDRURULURDRDLUL\n") || cold[18] == cold[19] {
		t.Errorf("at 19 moves:\n%s", cold[19])
	}
	for seed := range uint64(6) {
		u := newUser(t)
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(limits)) {
			solve(u, limits[i], "-q").prints(cold[limits[i]])
		}
	}
}

func TestExitCodes(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(0, easy, "solve", "-q", "--max-moves=3").prints("-1\n").says()
	u.run(0, easy, "solve", "-q", "--pack=8").prints(easyAnswer).says("--pack has no effect without --cluster")
	u.run(1, "", "solve").prints("").says("no boards")
	u.run(1, easy, "solve", "absent.in").prints("").says("absent.in")
	u.run(1, easy, "solve", "-o", "absent/out").says("absent")
	u.run(3, "3\n"+easy+invalid+easy, "solve", "-q").prints(easyAnswer + "invalid\n" + easyAnswer).says("case 2")
	u.run(3, "2\n"+easy, "solve").prints(easyAnswer).says("stdin", "1 missing")
	for _, flag := range []string{"--nonsense", "--jobs=-1", "--kernel=abacus", "--format=xml", "--memory=lots", "--timeout=5"} {
		u.run(2, easy, "solve", flag).prints("").says("fangems: ", "fangems solve --help")
	}

	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	u.must(err)
	defer full.Close()
	p := u.command(easy, "solve")
	p.cmd.Stdout = full
	u.must(p.cmd.Start())
	p.wait(1).says("no space left")
}

func TestVariablesSetWhatFlagsDoNot(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	path := filepath.Join(u.home, "elsewhere.db")
	u.env = append(u.env, "FANGEMS_MAX_MOVES=3", "FANGEMS_QUIET=1", "FANGEMS_CACHE="+path, "FANGEMS_PACK=8")
	u.run(0, easy, "solve").prints("-1\n").says()
	u.run(0, easy, "solve", "--max-moves=4").prints(easyAnswer)
	if got := newUser(t).entries("--cache", path); got != 1 {
		t.Errorf("%s has %d entries", path, got)
	}
	u.env = append(u.env, "FANGEMS_JOBS=many")
	u.run(2, easy, "solve").says("FANGEMS_JOBS", "--help")
}

func TestVersionAndCompletion(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for args, want := range map[string]string{
		"--version":                   "fangems version v",
		"completion bash":             "__start_fangems",
		"completion zsh":              "#compdef fangems",
		"completion fish":             "complete -c fangems",
		"__complete so":               "solve\t",
		"__complete memo ver":         "verify\t",
		"__complete solve --kernel p": "portable\n",
	} {
		if got := u.run(0, "", strings.Fields(args)...).stdout.String(); !strings.Contains(got, want) {
			t.Errorf("%s printed %.200q, want %q", args, got, want)
		}
	}
}

func TestAnswersComeWhileInputTricklesIn(t *testing.T) {
	t.Parallel()
	p, stdin, stdout := newUser(t).converse("solve")
	for range 3 {
		fmt.Fprint(stdin, easy)
		if !stdout.Scan() || stdout.Text()+"\n" != easyAnswer {
			t.Fatalf("got %q", stdout.Text())
		}
	}
	stdin.Close()
	p.wait(0).says("3 cases")
}

func TestOnATerminalTheBarLeavesOnlyTheLines(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	screen, terminal, err := pty.Open()
	u.must(err)
	defer screen.Close()
	p := u.command("", "solve")
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = nil, terminal, terminal
	stdin, err := p.cmd.StdinPipe()
	u.must(err)
	u.must(p.cmd.Start())
	terminal.Close()

	var written []byte
	until := func(bar string) {
		for buffer := make([]byte, 4096); !strings.Contains(string(written), bar); {
			n, err := screen.Read(buffer)
			u.must(err)
			written = append(written, buffer[:n]...)
		}
	}
	fmt.Fprint(stdin, "4\n"+easy+easy)
	until("1 memo hit  ~")
	fmt.Fprint(stdin, invalid+easy)
	until("2 memo hits")
	stdin.Close()
	rest, err := io.ReadAll(screen)
	if p.wait(3); err != nil && !errors.Is(err, syscall.EIO) {
		t.Fatal(err)
	}

	var lines []string
	for line := range strings.SplitSeq(string(written)+string(rest), "\n") {
		var shown []rune
		for part := range strings.SplitSeq(line, "\r") {
			runes := []rune(part)
			shown = append(runes, shown[min(len(runes), len(shown)):]...)
		}
		lines = append(lines, strings.TrimRight(string(shown), " "))
	}
	if len(lines) != 7 || strings.Join(lines[:2], " ") != "LUDL LUDL" || !strings.HasPrefix(lines[2], "fangems: ") ||
		strings.Join(lines[3:5], " ") != "invalid LUDL" || !strings.HasPrefix(lines[5], "4 cases in ") || lines[6] != "" {
		t.Errorf("the screen shows %q", lines)
	}
}
