package compat

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fixture(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	return string(data)
}

func fixtureLines(t *testing.T, name string) []string {
	t.Helper()
	return strings.Split(strings.TrimSuffix(fixture(t, name), "\n"), "\n")
}

// keeps fails for each line of the release's listing that today's lacks.
func keeps(t *testing.T, released, today []string) {
	t.Helper()
	for _, line := range released {
		if !slices.Contains(today, line) {
			t.Errorf("gone or changed: %s", line)
		}
	}
}
