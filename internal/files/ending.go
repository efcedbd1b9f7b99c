package files

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/fangems/fangems/corpus"
)

// Ending returns a name's ending in lower case, past any of compression: .csv for A.CSV.gz.
func Ending(name string) string { return lastEnding(trimCompression(name)) }

// FormatOf returns the format that a name's ending stands for, or "" if it stands for none.
func FormatOf(name string) corpus.Format {
	switch Ending(name) {
	case ".jsonl", ".ndjson", ".json":
		return corpus.JSONL
	case ".csv":
		return corpus.CSV
	}
	return ""
}

// NamesBoards reports whether a file's name ends in .in, before any ending of compression.
func NamesBoards(name string) bool { return Ending(name) == ".in" }

// stem turns 1.in, 1.in.gz and 1.txt into 1, and leaves test.01 as it is.
func stem(input string) string {
	return trimEnding(trimCompression(input), ".in", ".txt", ".jsonl", ".ndjson", ".json", ".csv")
}

func lastEnding(name string) string { return strings.ToLower(filepath.Ext(name)) }

func trimCompression(name string) string { return trimEnding(name, ".gz", ".zst", ".bz2", ".xz") }

func trimEnding(name string, endings ...string) string {
	if slices.Contains(endings, lastEnding(name)) {
		return strings.TrimSuffix(name, filepath.Ext(name))
	}
	return name
}
