package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/clustertest"
	"github.com/fangems/fangems/worker"
)

// runHere runs a command with no cluster.
func (s clusterShell) runHere(stdin string, args ...string) (code int, stdout, stderr string) {
	var out, messages strings.Builder
	code = run(s.t.Context(), args, strings.NewReader(stdin), &out, &messages)
	return code, out.String(), messages.String()
}

func (s clusterShell) detach(stdin string, args ...string) string {
	s.t.Helper()
	id, _ := s.run(exitOK, stdin, slices.Concat(args, []string{"--cluster", "--detach"})...)
	return strings.TrimSuffix(id, "\n")
}

// wantSame runs a command here, on the cluster, and detached. It returns the messages of the first two.
func (s clusterShell) wantSame(stdin string, args ...string) (here, there string) {
	s.t.Helper()
	code, want, here := s.runHere(stdin, args...)
	got, there := s.run(code, stdin, slices.Concat(args, []string{"--cluster"})...)
	collected, _ := s.run(code, "", "collect", s.detach(stdin, args...))
	if got != want || collected != want || code == exitOK && want == "" {
		s.t.Errorf("%v: one process wrote\n%.2000s\nthe cluster\n%.2000s\nand collect\n%.2000s", args, want, got, collected)
	}
	return newsOfProgress.ReplaceAllString(here, ""), newsOfProgress.ReplaceAllString(there, "")
}

// newsOfProgress matches the lines of generate that depend on the machine's speed.
var newsOfProgress = regexp.MustCompile(`(?m)^[\d,]+ of [\d,]+ boards? after .*\n`)

func (s clusterShell) generated(name string, flags ...string) string {
	s.t.Helper()
	path := filepath.Join(s.t.TempDir(), name)
	if code, _, messages := s.runHere("", append([]string{"generate", "-o", path}, flags...)...); code != exitOK {
		s.t.Fatal(messages)
	}
	return path
}

func TestAnalyzeOnAClusterWritesTheSameBytes(t *testing.T) {
	s := newClusterShell(t)
	s.StartWorker(worker.Config{Jobs: 2})
	s.StartWorker(worker.Config{Jobs: 1, Kernel: "portable"})
	const odd = "5\n" + easyBoard + easyBoard + invalidBoard + "3 3\n###\n#1#\n###\n\n3 3\n###\n# #\n###\n"
	many := s.generated("many.jsonl", "--count", "1100", "--size", "5x6")
	few := s.generated("few.in", "--count", "40", "--size", "6x7")
	s.wantSame(odd, "analyze")
	s.wantSame("", "analyze", many)
	s.wantSame(odd, "analyze", "--format", "csv", "--fields", "file,case,status,spare,cascade,luck,board", few, "-")
	s.wantSame("", "analyze", "--steps", "--max-moves", "4", few)
	_, messages := s.wantSame("", "analyze", "--max-positions", "5", few)
	s.wantText(messages, "with a figure out of reach")
}

func TestGenerateOnAClusterWritesTheSameBytes(t *testing.T) {
	s := newClusterShell(t)
	s.StartWorker(worker.Config{Jobs: 2})
	s.StartWorker(worker.Config{Jobs: 1, Kernel: "portable"})
	templates := s.generated("templates.in", "--count", "3", "--size", "6x7")
	excluded := s.generated("train.in", "--count", "1200", "--size", "4x6", "--walls", "0..1", "--flyers", "0..2")
	for _, flags := range []string{
		"--count 1",
		"--count 2500 --flyers 0",
		"--count 1500 --size 5x6 --sort --format csv",
		"--moves 1..6 --per-length 4 --size 6x6 --fields id,moves,solutions,luck,spare,board",
		"--count 9 --moves 2..9 --unique --minimal --template " + templates,
		"--count 20 --size 4x6 --walls 0..1 --flyers 0..2 --moves 1..9 --exclude " + excluded,
		"--count 3 --size 6x6 --hardest --effort 200 --max-moves 0 --format jsonl",
	} {
		s.wantSame("", strings.Fields("generate "+flags)...)
	}
}

func TestASetThatCannotBeMadeEndsWithTheSameMessage(t *testing.T) {
	s := newClusterShell(t)
	s.StartWorker(worker.Config{Jobs: 2})
	for _, flags := range []string{"--count 5 --size 4x4 --moves 17..18 --attempts 400", "--count 3000 --size 4x5 --attempts 300 --sort"} {
		if here, there := s.wantSame("", strings.Fields("generate "+flags)...); here != there || !strings.Contains(here, "none in the last") {
			t.Errorf("one process says %q, and the cluster %q", here, there)
		}
	}
	batches, err := s.Batches(t.Context())
	clustertest.Check(t, err)
	for _, b := range batches {
		if b.State != scheduler.Done || b.Finished != b.Total || b.GaveUp == 0 || b.Kind != "generate" {
			t.Errorf("the batch is %+v", b)
		}
	}
}

func TestBadFlagsStoreNoBatch(t *testing.T) {
	s := newClusterShell(t)
	invalid := filepath.Join(t.TempDir(), "invalid.in")
	clustertest.Check(t, os.WriteFile(invalid, []byte(invalidBoard), 0o600))
	s.run(exitUsage, "", "generate", "--cluster", "--size", "2x2")
	s.run(exitUsage, "", "generate", "--cluster", "--detach", "-o", "set.in")
	s.run(exitUsage, "", "generate", "--detach")
	s.run(exitFailed, "", "generate", "--cluster", "--exclude", invalid)
	s.run(exitUsage, easyBoard, "analyze", "--cluster", "--detach", "--fields", "nonsense")
	if batches, err := s.Batches(t.Context()); len(batches) > 0 || err != nil {
		t.Errorf("got %v and %v", batches, err)
	}
}

func TestLifeOfABatchThatGenerates(t *testing.T) {
	s := newClusterShell(t)
	flags := []string{"generate", "--count", "6", "--size", "6x6", "--format", "jsonl"}
	_, want, _ := s.runHere("", flags...)
	_, boards, _ := s.runHere("", "generate", "--count", "6", "--size", "6x6")
	fourth := strings.Split(strings.TrimSpace(strings.Split(boards, "6 6\n")[4]), "\n")
	hard := s.Hold(boardtest.Must(fourth...))
	firstThree := strings.Join(strings.SplitAfter(want, "\n")[:3], "")

	id := s.detach("", append(flags, "--name", "set")...)
	s.StartWorker(worker.Config{Jobs: 2})
	clustertest.Await(t, "three boards are made", func() bool { return s.Describe(id).Finished == 3 })
	if got, _ := s.run(exitIncomplete, "", "collect", "--no-wait", "set"); got != firstThree {
		t.Errorf("without waiting:\n%s", got)
	}
	s.run(exitOK, "", "cancel", "set")
	<-hard.Stopped

	s.run(exitOK, "", "retry", "set")
	hard.Verdict <- os.ErrDeadlineExceeded
	got, messages := s.run(exitFailed, "", "collect", "set")
	if s.wantText(messages, "candidate 4: i/o timeout"); got != firstThree {
		t.Errorf("after giving up:\n%s", got)
	}

	close(hard.Verdict)
	s.run(exitOK, "", "retry", "set")
	if got, _ := s.run(exitOK, "", "collect", "set"); got != want {
		t.Errorf("after the retry:\n%s\nwant\n%s", got, want)
	}
	s.run(exitUsage, "", "collect", "--format", "csv", "set")
	s.run(exitFailed, "", "retry", "--max-moves", "30", "set")
	s.run(exitOK, "", "delete", "set")
	var rows int
	if s.SQL("SELECT (SELECT count(*) FROM parts) + count(*) FROM settings", &rows); rows > 0 {
		t.Errorf("%d rows outlive the batch", rows)
	}
}

func TestAnAnalysisThatGaveUpIsRetried(t *testing.T) {
	s := newClusterShell(t)
	s.StartWorker(worker.Config{Jobs: 1})
	boards := s.generated("boards.in", "--count", "3", "--moves", "5..9")
	s.wantSame("", "analyze", "--timeout", "1ns", boards)
	id := s.detach("", "analyze", "--timeout", "1ns", boards)
	s.run(exitIncomplete, "", "collect", id)
	s.run(exitOK, "", "retry", "--timeout", "0", id)
	_, want, _ := s.runHere("", "analyze", boards)
	if got, _ := s.run(exitOK, "", "collect", id); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
