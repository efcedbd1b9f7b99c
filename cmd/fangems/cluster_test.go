package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/clustertest"
	"github.com/fangems/fangems/test/kit/testserver"
	"github.com/fangems/fangems/worker"
)

const (
	easyBoard    = "3 5\n#####\n#1 1#\n#####\n\n"
	invalidBoard = "3 5\n#####\n#1x1#\n#####\n\n"
)

// A clusterShell runs commands against one installation.
type clusterShell struct {
	*clustertest.Cluster
	t *testing.T
}

func newClusterShell(t *testing.T) clusterShell {
	t.Parallel()
	return clusterShell{clustertest.New(t).NewCluster(), t}
}

func (s clusterShell) run(wantCode int, stdin string, args ...string) (stdout, stderr string) {
	s.t.Helper()
	var out, messages strings.Builder
	args = append(args, "--postgres", s.Postgres)
	if cmd, _, err := newRootCommand(&app{}).Find(args); err == nil && cmd.Flag("redis") != nil {
		args = append(args, "--redis", s.Redis.URL())
	}
	if code := run(s.t.Context(), args, strings.NewReader(stdin), &out, &messages); code != wantCode {
		s.t.Fatalf("%s: exit code %d, want %d\n%s", args[0], code, wantCode, &messages)
	}
	return out.String(), messages.String()
}

func (s clusterShell) wantText(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Errorf("%q is not in\n%s", part, text)
		}
	}
}

func TestLifeOfABatch(t *testing.T) {
	s := newClusterShell(t)
	id, _ := s.run(exitOK, "3\n"+easyBoard+invalidBoard, "enqueue", "--name", "tab\there")
	id = strings.TrimSuffix(id, "\n")

	stdout, stderr := s.run(exitIncomplete, "", "collect", "--no-wait", id)
	if s.wantText(stderr, "case 2", "unknown character", "missing 1"); stdout != "pending\ninvalid\n" {
		t.Errorf("without waiting: %q", stdout)
	}
	stdout, _ = s.run(exitOK, "", "status")
	s.wantText(stdout, id, "running", "1 of 2 (50%)", "tab\ufffdhere", "No worker is running", "Queue:  1 task")
	s.run(exitOK, "", "cancel", id)
	stdout, _ = s.run(exitOK, "", "status", "--json", "--watch", id)
	s.wantText(stdout, `"id":"`+id, `"state":"cancelled"`, `"total":2`, `"finished":1`)

	s.run(exitOK, "", "retry", "--timeout", "1ns", id)
	hard := s.Hold(boardtest.Must("#####", "#1 1#", "#####"))
	hard.Verdict <- os.ErrDeadlineExceeded
	s.StartWorker(worker.Config{Jobs: 1})
	stdout, stderr = s.run(exitIncomplete, "", "collect", id)
	if s.wantText(stderr, "gave up: i/o timeout"); stdout != "gave-up\ninvalid\n" {
		t.Errorf("after giving up: %q", stdout)
	}
	stdout, _ = s.run(exitOK, "", "status", id)
	s.wantText(stdout, "Kind       solve", "1ns a board", "Took", "1 job in", "1 case, from number 1 in the batch: i/o timeout")

	close(hard.Verdict)
	s.run(exitOK, "", "retry", "--timeout", "0", id)
	if stdout, _ = s.run(exitIncomplete, "", "collect", id); stdout != "L\ninvalid\n" {
		t.Errorf("after the retry: %q", stdout)
	}
	stdout, _ = s.run(exitOK, "", "status", "--json")
	var status scheduler.Status
	if err := json.Unmarshal([]byte(stdout), &status); err != nil || len(status.Workers) != 1 || status.Batches[0].State != scheduler.Done {
		t.Errorf("the status is %s: %v", stdout, err)
	}

	s.run(exitOK, "", "retry", "--max-moves", "30", id)
	stdout, _ = s.run(exitOK, "", "status", id)
	s.wantText(stdout, "at most 30 moves")

	s.run(exitUsage, "", "delete")
	s.run(exitUsage, "", "delete", "--older-than", "1d", id)
	_, stderr = s.run(exitOK, "", "delete", id)
	s.wantText(stderr, id+" is deleted from Postgres at 127.0.0.1:")
	for _, command := range []string{"collect", "status", "cancel", "retry", "delete"} {
		_, stderr = s.run(exitFailed, "", command, id)
		s.wantText(stderr, "no such batch")
	}
}

func TestANameInUseIsToldOf(t *testing.T) {
	s := newClusterShell(t)
	const lonelyGem, warning = "3 3\n###\n#1#\n###\n", "is in use by another batch"
	for _, args := range [][]string{{"enqueue"}, {"enqueue"}, {"enqueue", "--name", "nightly"}} {
		if _, stderr := s.run(exitOK, lonelyGem, args...); strings.Contains(stderr, warning) {
			t.Errorf("%v: %s", args, stderr)
		}
	}
	id, stderr := s.run(exitOK, lonelyGem, "enqueue", "--name", "nightly")
	s.wantText(stderr, warning, id)
	_, stderr = s.run(exitOK, lonelyGem, "solve", "--cluster", "--name", "nightly")
	s.wantText(stderr, warning)
}

func TestSolveOnClusterFillsAFolder(t *testing.T) {
	s := newClusterShell(t)
	s.StartWorker(worker.Config{Jobs: 2})
	dir, corpora := t.TempDir(), []testserver.Corpus{testserver.NamedCorpus(t, "published20"), testserver.NamedCorpus(t, "modest200")}
	s.run(exitUsage, "", "solve", "--cluster", "--pack", "0", corpora[0].In)
	s.run(exitOK, "", "solve", "--cluster", "--pack", "16", "--out-dir", dir, corpora[0].In, corpora[1].In)
	for _, c := range corpora {
		if got, err := os.ReadFile(filepath.Join(dir, c.Name+".out")); err != nil || string(got) != c.Want {
			t.Errorf("%s has wrong answers: %v", c.Name, err)
		}
	}
}

func TestInterruptedSolveOnClusterSaysHowToCollect(t *testing.T) {
	s := newClusterShell(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	stderr := interruptingWriter{at: "no worker is running", interrupt: interrupt}
	args := []string{"solve", "--cluster", "--quiet", "--redis", s.Redis.URL(), "--postgres", s.Postgres}
	if code := run(ctx, args, strings.NewReader("1\n"+easyBoard), &strings.Builder{}, &stderr); code != exitFailed {
		t.Errorf("exit code %d", code)
	}
	batches, err := s.Batches(t.Context())
	clustertest.Check(t, err)
	s.wantText(stderr.text, "fangems collect "+batches[0].ID)
}

type interruptingWriter struct {
	text, at  string
	interrupt func()
}

func (w *interruptingWriter) Write(p []byte) (int, error) {
	if w.text += string(p); strings.Contains(w.text, w.at) {
		w.interrupt()
	}
	return len(p), nil
}

func TestBadServersAreNamedAndPasswordsAreNot(t *testing.T) {
	s := newClusterShell(t)
	closed, err := testserver.FreeAddr()
	clustertest.Check(t, err)
	_, postgresPlace, _ := strings.Cut(s.Postgres, "@")
	for _, row := range []struct {
		flag, url string
		code      int
		want      string
	}{
		{"--redis", "redis://u:hunter2@" + closed, exitFailed, "docker compose up -d redis"},
		{"--redis", "redis://u:hunter2@" + s.Redis.Addr(), exitFailed, "cannot use Redis"},
		{"--redis", "redis://u:hunter2%zz@" + closed, exitUsage, "Redis URL"},
		{"--redis", "redis://127.0.0.1:1/hunter2@" + closed, exitUsage, "Redis URL"},
		{"--postgres", "postgres://u:hunter2@" + closed + "/db", exitFailed, "docker compose up -d postgres"},
		{"--postgres", "postgres://u:hunter2@" + postgresPlace, exitFailed, "cannot use Postgres"},
		{"--postgres", "postgres://127.0.0.1:1/hunter2@" + closed, exitUsage, "Postgres URL"},
		{"--postgres", "host=127.0.0.1 password='hunter2", exitUsage, "Postgres URL"},
	} {
		for _, command := range []string{"enqueue", "worker"} {
			var output strings.Builder
			args := []string{command, "--redis", s.Redis.URL(), "--postgres", s.Postgres, row.flag, row.url}
			code := run(t.Context(), args, strings.NewReader("1\n"+easyBoard), &output, &output)
			if s.wantText(output.String(), row.want); code != row.code || strings.Contains(output.String(), "hunter2") {
				t.Errorf("%s %s: exit code %d\n%s", command, row.url, code, &output)
			}
		}
	}
}
