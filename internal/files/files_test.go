package files_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
)

const (
	board        = "3 5\n#####\n#1 1#\n#####\n\n"
	invalidBoard = "3 5\n#####\n#1x1#\n#####\n\n"
)

// enter makes a folder of files the current one, and returns a console whose two outputs go to one screen.
func enter(t *testing.T, contents map[string]string) (files.Console, *strings.Builder) {
	t.Helper()
	t.Chdir(t.TempDir())
	tree := fstest.MapFS{}
	for name, text := range contents {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	must(t, os.CopyFS(".", tree))
	screen := new(strings.Builder)
	return files.Console{Stdin: strings.NewReader(board), Stdout: screen, Stderr: screen}, screen
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestInputReadsFoldersInNaturalOrder(t *testing.T) {
	console, _ := enter(t, map[string]string{"t/10.in": board, "t/2.in": board + board, "t/.hidden.in": board, "t/2.out": "L\n"})
	in, err := console.OpenInput(t.Context(), []string{"t", "-"}, false)
	must(t, err)
	defer in.Close()
	var got []string
	for c, err := range in.All() {
		must(t, err)
		got = append(got, fmt.Sprint(filepath.ToSlash(c.File), " ", c.Input, c.Number))
	}
	if want := []string{"t/2.in 0 1", "t/2.in 0 2", "t/10.in 1 1", "stdin 2 1"}; !slices.Equal(got, want) || in.Estimate() != 4 {
		t.Errorf("got %q, and an estimate of %d", got, in.Estimate())
	}
}

func TestEstimateCoversTheFilesAhead(t *testing.T) {
	three := "3\n" + strings.Repeat(board, 3)
	console, _ := enter(t, map[string]string{"a.in": three, "b.in": three})
	in, err := console.OpenInput(t.Context(), []string{"."}, false)
	must(t, err)
	defer in.Close()
	_, err = in.Next()
	if err != nil || in.Estimate() != 6 {
		t.Errorf("got %d, %v", in.Estimate(), err)
	}
}

func TestInputIsRefusedBeforeAnyIsRead(t *testing.T) {
	console, _ := enter(t, map[string]string{"a.in": board, "empty.in": "", "other/a.txt": board})
	for last, want := range map[string]string{
		"empty.in": "the file is empty", "absent.in": "read absent.in", "other": "holds no .in file", "-": "named twice",
	} {
		_, err := console.OpenInput(t.Context(), []string{"-", "a.in", last}, false)
		if err == nil || !strings.Contains(err.Error(), want) || errors.As(err, new(files.UsageError)) != (last == "-") {
			t.Errorf("%s: %v", last, err)
		}
	}
}

func TestWaitForAPipeEndsWithTheContext(t *testing.T) {
	pipe, writer := io.Pipe()
	defer writer.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	in, err := files.Console{Stdin: pipe, Stderr: io.Discard}.OpenInput(ctx, nil, false)
	must(t, err)
	defer in.Close()
	go func() {
		_, _ = io.WriteString(writer, "3 5\n") // returns once Next is reading
		cancel()
	}()
	if _, err := in.Next(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFloodOfMessagesIsCounted(t *testing.T) {
	console, screen := enter(t, map[string]string{"a.in": "13\n" + strings.Repeat(invalidBoard, 12)})
	in, err := console.OpenInput(t.Context(), []string{"a.in"}, false)
	must(t, err)
	for _, err := range in.All() {
		must(t, err)
	}
	in.Close()
	in.Close()
	// Ten about cases, one about the missing board, and the count.
	if text := screen.String(); strings.Count(text, "\n") != 12 || !strings.Contains(text, "and 2 more: in all, 12 cases") {
		t.Errorf("got\n%s", text)
	}
}

func TestPickReportsOnlyItsCase(t *testing.T) {
	console, screen := enter(t, map[string]string{"a.in": invalidBoard + board})
	for number, want := range map[int]string{2: "<nil>", 3: "there is no case 3: a.in has 2 cases"} {
		in, err := console.OpenInput(t.Context(), []string{"a.in"}, false)
		must(t, err)
		c, err := in.Pick(number)
		in.Close()
		if fmt.Sprint(err) != want || err == nil && c.Number != number || screen.Len() > 0 {
			t.Errorf("case %d: got case %d, %v and %q", number, c.Number, err, screen)
		}
	}
}

func TestFolderGetsOnlyCompleteFiles(t *testing.T) {
	console, screen := enter(t, nil)
	inputs := []string{"x/1.in", "y/1.in.gz", "y/gave-up.in", "y/short.in"}
	out, err := console.OpenOutput(inputs, files.OutputOptions{Folder: "out"})
	must(t, err)
	defer out.Abort()
	for i, a := range []corpus.Answer{
		{Status: corpus.Solved, Moves: "L"}, {Status: corpus.Unsolvable},
		{Status: corpus.GaveUp, Error: "out of time"}, {Status: corpus.Solved, Moves: "R"},
	} {
		a.Case = corpus.Case{Input: i, File: inputs[i], Number: 1}
		must(t, out.Write(a))
	}
	tally, err := out.Commit([]corpus.File{{Cases: 1}, {Cases: 1}, {Cases: 1}, {Cases: 1, Missing: 1}})
	must(t, err)
	for name, want := range map[string]string{"x/1.out": "L\n", "y/1.out": "-1\n", "y/gave-up.out": "", "y/short.out": ""} {
		got, err := os.ReadFile(filepath.Join("out", name))
		if string(got) != want || errors.Is(err, fs.ErrNotExist) != (want == "") {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
	text := screen.String()
	if tally.Cases != 4 || tally.Missing != 1 || strings.Count(text, "not written") != 2 || !strings.Contains(text, "out of time (--timeout)") {
		t.Errorf("got %+v and\n%s", tally, text)
	}
}

func TestOutputIsNeverAnInput(t *testing.T) {
	console, _ := enter(t, map[string]string{"a.in": board, "a.out": board})
	for _, options := range []files.OutputOptions{{Path: "./a.in"}, {Folder: "."}} {
		if _, err := console.OpenOutput([]string{"a.in", "a.out"}, options); !errors.As(err, new(files.UsageError)) {
			t.Errorf("%+v: %v", options, err)
		}
	}
}

func TestAnswersAreFoundByEitherName(t *testing.T) {
	console, _ := enter(t, map[string]string{"t/a/1.in": board, "s/1.out": "", "s/b/2.ans": ""})
	tests := []string{"t/a/1.in", "t/b/2.in", "t/3.in"}
	sources, err := console.FindAnswers("s", "t", tests)
	must(t, err)
	for i, want := range []string{"s/1.out", "s/b/2.ans", ""} {
		if got := filepath.ToSlash(sources[i].Name); got != want {
			t.Errorf("%s: got %q, want %q", tests[i], got, want)
		}
	}
}

func TestLinkedFoldersAreReadOnce(t *testing.T) {
	console, _ := enter(t, map[string]string{"t/own/1.in": board, "elsewhere/2.in": board})
	for link, target := range map[string]string{"t/again": "own", "t/linked": "../elsewhere", "t/own/loop": "..", "elsewhere/back": "../t"} {
		must(t, os.Symlink(target, link))
	}
	in, err := console.OpenInput(t.Context(), []string{"t"}, false)
	must(t, err)
	defer in.Close()
	if got, want := in.Names(), []string{"t/linked/2.in", "t/own/1.in"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}

	must(t, os.Symlink("../unmounted", "t/secret"))
	if _, err := console.OpenInput(t.Context(), []string{"t"}, false); err == nil || !strings.Contains(err.Error(), "t/secret") {
		t.Errorf("a link that leads nowhere: %v", err)
	}
}

func TestAllBoardFilesGoesByContent(t *testing.T) {
	enter(t, map[string]string{
		"d/1.in": board, "d/late.txt": invalidBoard + board, "d/sub/bare": board, "d/train.jsonl": `{"board":["#####","#1 1#","#####"]}`,
		"d/1.out": "L\n", "d/README.md": "# Levels\n\nFor training.\n", "d/empty": "", "d/scores.csv": "name,score\na,1\n",
		"d/picture.png":      "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x00",
		"cut/train.jsonl.gz": "\x1f\x8b\x08\x00\x00\x00\x00", "none/1.out": "L\n",
		"wide/train": strings.Join(strings.Split(board, ""), "\x00") + "\x00",
	})
	got, err := files.AllBoardFiles(t.Context(), []string{"d", "none/1.out"})
	if want := []string{"d/1.in", "d/late.txt", "d/sub/bare", "d/train.jsonl", "none/1.out"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
	for folder, want := range map[string]string{"cut": "train.jsonl.gz", "wide": "wide/train", "none": "holds no file of boards"} {
		if _, err := files.AllBoardFiles(t.Context(), []string{folder}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", folder, err)
		}
	}
}
