//go:build unix

package main_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fangems/fangems/test/kit/testserver"
)

var updateTranscripts = flag.Bool("update-transcripts", false, "write what the commands print into the transcripts")

// TestTranscripts runs the commands in the "console" blocks of the guides and
// of testdata/transcripts, and wants the output that they show. A command that
// fails is followed by its exit code.
func TestTranscripts(t *testing.T) {
	t.Parallel()
	root := testserver.Root(t)
	pages, err := filepath.Glob("testdata/transcripts/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatal("no transcripts:", err)
	}
	for _, guide := range []string{"README.md", "docs/solving.md", "docs/setting-problems.md", "docs/files.md", "docs/levels.md"} {
		pages = append(pages, filepath.Join(root, guide))
	}
	for _, page := range pages {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			want, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			dir := t.TempDir()
			if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join(root, "examples"))); err != nil {
				t.Fatal(err)
			}
			got := replayTranscript(t, dir, string(want))
			if filepath.Base(page) == "levels.md" {
				wantPicture(t, filepath.Join(dir, "pack.svg"), filepath.Join(root, "docs", "images", "pack.svg"))
			}
			if *updateTranscripts {
				err = os.WriteFile(page, []byte(got), 0o666)
			}
			if diff := cmp.Diff(string(want), got); err != nil || diff != "" && !*updateTranscripts {
				t.Errorf("%v (-page +program):\n%s", err, diff)
			}
		})
	}
}

// wantPicture holds a guide's picture against the one that its commands drew.
func wantPicture(t *testing.T, drawn, shown string) {
	got, err := os.ReadFile(drawn)
	if err == nil && *updateTranscripts {
		err = os.WriteFile(shown, got, 0o666)
	}
	want, shownErr := os.ReadFile(shown)
	if err := errors.Join(err, shownErr); err != nil || string(got) != string(want) {
		t.Errorf("%s is not what the guide draws: %v", shown, err)
	}
}

func replayTranscript(t *testing.T, dir, page string) string {
	var got strings.Builder
	inside, commands := false, 0
	for line := range strings.Lines(page) {
		command, isCommand := strings.CutPrefix(line, "$ ")
		switch {
		case !inside || line == "```\n":
			inside = line == "```console\n"
			got.WriteString(line)
		case isCommand:
			commands++
			if script, ok := strings.CutPrefix(command, "python3 "); ok {
				command = pythonWithPandas(t) + " " + script
			}
			output, err := shellIn(t, dir, command).CombinedOutput()
			got.WriteString(line + string(output))
			if exit, ok := errors.AsType[*exec.ExitError](err); ok {
				fmt.Fprintf(&got, "[exit %d]\n", exit.ExitCode())
			} else if err != nil {
				t.Fatal(err)
			}
		}
	}
	if commands == 0 {
		t.Error("the page has no commands")
	}
	return got.String()
}

// pythonWithPandas also tries the system's own, which a version manager may hide.
func pythonWithPandas(t *testing.T) string {
	for _, python := range []string{"python3", "/usr/bin/python3"} {
		if shellIn(t, "", python+" -c 'import pandas'").Run() == nil {
			return python
		}
	}
	testserver.Missing(t, "pandas")
	return ""
}

// shellIn finds the built program as fangems, with a memo of its own and no summaries, which hold times.
func shellIn(t *testing.T, dir, command string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
	cmd.Dir, cmd.Env = dir, []string{
		"PATH=" + filepath.Dir(testserver.Binary(t)) + ":" + os.Getenv("PATH"), "LC_ALL=C",
		"FANGEMS_QUIET=true", "FANGEMS_CACHE=" + filepath.Join(dir, ".memo", "memo.db"),
		"CORPORA=" + filepath.Join(testserver.Root(t), "testdata", "corpora"),
	}
	return cmd
}
