//go:build unix

package main_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/fangems/fangems/test/kit/testserver"
)

// The exit codes are those of the Kattis problem package format and of testlib.h.
func TestScriptsOfTheSettersGuide(t *testing.T) {
	const board = "1\n" + oneRowBoard + "\n"
	contents := map[string]string{
		"good.in": board, "marked.in": "\ufeff" + board, "bad.in": "1\n3 5\n#####\n#1 4#\n#####\n\n", "empty": "",
		"right": "L\n", "wrong": "R\n", "extra": "L\nL\n", "binary": "\x7fELF\x02\x01",
	}
	guide := contentsOf(t, testserver.Root(t), "docs", "setting-problems.md")
	for _, script := range regexp.MustCompile("(?s)```sh\n(#!/bin/sh\n# (\\w+).*?)```").FindAllStringSubmatch(guide, -1) {
		contents[script[2]] = script[1]
	}
	dir := t.TempDir()
	for name, text := range contents {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for command, want := range map[string]int{
		"validate < good.in":           42,
		"validate < marked.in":         43,
		"validate < bad.in":            43,
		"validate < empty":             43,
		"checker good.in right right":  0,
		"checker good.in wrong right":  1,
		"checker good.in extra right":  1,
		"checker good.in empty right":  1,
		"checker good.in binary right": 2,
		"checker good.in right wrong":  3,
		"checker bad.in right right":   3,
	} {
		cmd := shellIn(t, dir, "sh "+command)
		output, _ := cmd.CombinedOutput()
		if got := cmd.ProcessState.ExitCode(); got != want {
			t.Errorf("%s: exit code %d, want %d\n%s", command, got, want, output)
		}
	}
}
