//go:build unix

package main_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fangems/fangems/test/kit/testserver"
)

const validTest = "1\n" + oneRowBoard + "\n"

// writeScripts saves the scripts of the setters' guide, each under the name in its first comment.
func writeScripts(t *testing.T) (dir string) {
	dir = t.TempDir()
	guide := contentsOf(t, testserver.Root(t), "docs", "setting-problems.md")
	for _, script := range regexp.MustCompile("(?s)```sh\n(#!/bin/sh\n# (\\S+).*?)```").FindAllStringSubmatch(guide, -1) {
		path := filepath.Join(dir, script[2])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(script[1]), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// Kattis problemtools takes a folder in input_validators for a program if it has
// an executable build. It runs ./build in a copy of the folder, and then run by its
// path, from elsewhere and with the test on standard input. 42 means valid.
func TestKattisValidator(t *testing.T) {
	t.Parallel()
	dir := writeScripts(t)
	build := shellIn(t, dir, "mkdir work && cp -R input_validators/* work/validator && cd work/validator && chmod +x build run && ./build")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for test, want := range map[string]int{
		validTest:            42,
		"\ufeff" + validTest: 43,
		"0" + validTest:      43,
		validTest + "junk\n": 43,
		strings.ReplaceAll(validTest, "\n", " \n"): 43,
		strings.ReplaceAll(validTest, "1#", "4#"):  43,
		"0\n":              43,
		"\x00\x01\x02\xff": 43,
		"":                 43,
	} {
		run := exec.CommandContext(t.Context(), filepath.Join(dir, "work", "validator", "run"))
		run.Dir = t.TempDir()
		run.Env = []string{"PATH=/nowhere"}
		run.Stdin = strings.NewReader(test)
		output, _ := run.CombinedOutput()
		if got := run.ProcessState.ExitCode(); got != want {
			t.Errorf("%q: exit code %d, want %d\n%s", test, got, want, output)
		}
	}
}

// The exit codes are those of testlib.h.
func TestTestlibChecker(t *testing.T) {
	t.Parallel()
	dir := writeScripts(t)
	for name, text := range map[string]string{
		"good.in": validTest, "bad.in": "1\n3 5\n#####\n#1 4#\n#####\n\n", "empty": "",
		"right": "L\n", "wrong": "R\n", "extra": "L\nL\n", "binary": "\x7fELF\x02\x01",
		"json": `{"moves":"L"}`, "header": "moves\nL\n", "padded": "L\n\x00\x00",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for arguments, want := range map[string]int{
		"good.in right right":  0,
		"good.in wrong right":  1,
		"good.in extra right":  1,
		"good.in empty right":  1,
		"good.in json right":   1,
		"good.in header right": 1,
		"good.in padded right": 1,
		"good.in packed right": 2,
		"good.in binary right": 2,
		"good.in right wrong":  3,
		"bad.in right right":   3,
	} {
		cmd := shellIn(t, dir, "gzip < right > packed; sh checker "+arguments)
		output, _ := cmd.CombinedOutput()
		if got := cmd.ProcessState.ExitCode(); got != want {
			t.Errorf("%s: exit code %d, want %d\n%s", arguments, got, want, output)
		}
	}
}
