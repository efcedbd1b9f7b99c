package testserver

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// startDir is read at once, since a test may change the working folder.
var startDir, _ = os.Getwd()

func moduleRoot() (string, error) {
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("no go.mod above " + startDir)
}

// Root returns the project's top folder.
func Root(tb testing.TB) string {
	tb.Helper()
	root, err := moduleRoot()
	require(tb, err)
	return root
}

// Shared returns the path of a file or folder in ../shared, which holds
// optional test data that is not ours to ship, and whether it is there.
func Shared(tb testing.TB, name string) (path string, ok bool) {
	tb.Helper()
	path = filepath.Join(Root(tb), "..", "shared", name)
	_, err := os.Stat(path)
	return path, err == nil
}

// A Corpus is a file of boards with their right answers at 18 moves.
type Corpus struct {
	Name string
	In   string // the path of the boards
	Want string // the answers, in the judge's format
}

// Corpora returns the project's corpora, then any others in ../shared.
func Corpora(tb testing.TB) []Corpus {
	tb.Helper()
	shared, _ := Shared(tb, "corpora")
	var corpora []Corpus
	for _, dir := range []string{filepath.Join(Root(tb), "testdata", "corpora"), shared} {
		entries, _ := os.ReadDir(dir) // The second folder is optional.
		for _, entry := range entries {
			name, ok := strings.CutSuffix(entry.Name(), ".in")
			if !ok || slices.ContainsFunc(corpora, func(c Corpus) bool { return c.Name == name }) {
				continue
			}
			want, err := os.ReadFile(filepath.Join(dir, name+".out"))
			require(tb, err)
			corpora = append(corpora, Corpus{Name: name, In: filepath.Join(dir, entry.Name()), Want: string(want)})
		}
	}
	if len(corpora) == 0 {
		tb.Fatal("testdata/corpora holds no corpus")
	}
	return corpora
}

// NamedCorpus returns one of the project's corpora, such as "published20".
func NamedCorpus(tb testing.TB, name string) Corpus {
	tb.Helper()
	for _, c := range Corpora(tb) {
		if c.Name == name {
			return c
		}
	}
	tb.Fatalf("there is no corpus named %s", name)
	return Corpus{}
}
