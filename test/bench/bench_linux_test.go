package main

import (
	"bytes"
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fangems/fangems/test/kit/testserver"
)

// The benchmark starts itself as a worker, which here is the test binary.
func TestMain(m *testing.M) {
	if slices.Contains(os.Args[1:], fleetCommand) {
		main()
		return
	}
	m.Run()
}

// peer writes a script that passes for another solver.
func peer(t *testing.T, body string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "peer")
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func benchmark(t *testing.T, args ...string) (string, error) {
	t.Helper()
	var out strings.Builder
	err := run(t.Context(), append([]string{
		"--program", testserver.Binary(t), "--corpora", "../../testdata/corpora", "--repeats", "1", "--scale", "0.002",
	}, args...), &out, io.Discard)
	return out.String(), err
}

func wantAll(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("no %q in\n%s", phrase, text)
		}
	}
}

func TestAPeerIsPinnedAndItsAnswersAreChecked(t *testing.T) {
	chart := filepath.Join(t.TempDir(), "chart.svg")
	right := peer(t, `[ "$(nproc)" = 1 ] && cat ../../testdata/corpora/modest200.out`)
	out, err := benchmark(t, "--rows", "judge,published,cores,memo,analyze", "--published", right, "--chart", chart)
	if err != nil {
		t.Fatal(err)
	}
	wantAll(t, out, "Skipped judge: it needs --tuned PATH", "| One core against published", "| The default memo, cold", runtime.Version())
	svg, err := os.ReadFile(chart)
	var picture struct {
		Text []string `xml:"text"`
	}
	if err != nil || xml.NewDecoder(bytes.NewReader(svg)).Decode(&picture) != nil || !slices.Contains(picture.Text, "One core against published, modest200") {
		t.Errorf("the chart is %s, %v", svg, err)
	}

	out, err = benchmark(t, "--rows", "published", "--published", peer(t, "echo -1"))
	if err == nil || !strings.Contains(err.Error(), "other answers") || strings.Contains(out, "| One core") {
		t.Errorf("a wrong peer gave %v and\n%s", err, out)
	}
}

func TestTheRowsAgainstAnotherBuildRun(t *testing.T) {
	program := testserver.Binary(t)
	out, err := benchmark(t, "--rows", "level,release", "--release", program, "--tuned", peer(t, "exec "+program+" solve -q --no-cache"))
	if err != nil {
		t.Fatal(err)
	}
	wantAll(t, out, "against tuned, level boards", "against the release, 200 level boards", "2 dense boards, portable")
}

func TestTheClusterRowsRun(t *testing.T) {
	testserver.NewRedis(t)
	testserver.NewPgBouncer(t, testserver.NewDatabase(t), poolerSettings)
	out, err := benchmark(t, "--rows", "cluster,cluster-release,million,workers,slots,behind,share,pack,kinds,kinds-memory", "--workers", "3", "--release", testserver.Binary(t))
	if err != nil {
		t.Fatal(err)
	}
	wantAll(t, out, "Cluster against embedded", "The same with --pack 1", "empty asynq tasks", "bare look-ups", "Ten times as many", "Peak memory of Redis", "3 workers",
		"20 judge boards behind", "level boards behind", "behind PgBouncer", "costly against all", "solve --cluster against the release",
		"one pack", "Two workers against one, generate", "Peak memory of analyze", "all from the memo")
}

func TestRaceAlternatesAndTakesMedians(t *testing.T) {
	var order string
	takes := func(name string, walls ...time.Duration) contender {
		return func() (usage, error) {
			order += name
			return usage{wall: walls[strings.Count(order, name)-1]}, nil
		}
	}
	used, err := race(3, takes("a", 90, 10, 20), takes("b", 60, 70, 5))
	if err != nil || order != "abbaab" || used[0].wall != 20 || used[1].wall != 60 {
		t.Fatalf("got %v in the order %s, %v", used, order, err)
	}
	for figure, want := range map[row]bool{
		faster("", used[0], used[1], 3): true, faster("", used[0], used[1], 3.1): false,
		slower("", used[1], used[0], 3): true, slower("", used[1], used[0], 2.9): false,
	} {
		var misses strings.Builder
		(&report{table: []row{figure}}).printMisses(&misses)
		if met := misses.Len() == 0; met != want || figure.measured() != "3.00×" {
			t.Errorf("%s against %s: met is %v", figure.measured(), figure.target(), met)
		}
	}
}
