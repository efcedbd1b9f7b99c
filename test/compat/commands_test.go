//go:build linux

package compat

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// flagInHelp finds a flag's shorthand, its name and the word for its value.
var flagInHelp = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( \S+)?  `)

func TestCommandsAndFlagsStay(t *testing.T) {
	t.Parallel()
	program := newProgram(t)
	released := fixtureLines(t, "flags.txt")
	var commands, today []string
	for _, line := range released {
		command, _, _ := strings.Cut(line, ":")
		commands = append(commands, command)
	}
	for _, command := range slices.Compact(commands) {
		help := run(t, program, 0, append(strings.Fields(command)[1:], "--help")...)
		// An unknown subcommand gets its parent's help.
		if !strings.Contains(help, "Usage:\n  "+command) {
			continue
		}
		for _, match := range flagInHelp.FindAllStringSubmatch(help, -1) {
			shorthand, name, value := match[1], match[2], match[3]
			if shorthand != "" {
				today = append(today, fmt.Sprintf("%s: %s is %s", command, shorthand, name))
			}
			if value != "" {
				name += " VALUE"
			}
			today = append(today, command+": "+name)
		}
	}
	keeps(t, released, today)
}

func TestGenerateWritesTheSameBytes(t *testing.T) {
	t.Parallel()
	program := newProgram(t)
	for _, line := range fixtureLines(t, "generate.txt") {
		want, flags, _ := strings.Cut(line, " ")
		boards := run(t, program, 0, strings.Fields("generate "+flags)...)
		if got := fmt.Sprintf("%x", sha256.Sum256([]byte(boards))); got != want {
			t.Errorf("generate %s: the SHA-256 is %s, not %s", flags, got, want)
		}
	}
}

// The API refuses a parameter that it does not know, so success shows that each is still there.
func TestRoutesAndParametersStay(t *testing.T) {
	t.Parallel()
	url := listen(t, newProgram(t), "serve", "--cache", copyOf(t, "memo.db"), "--batches", copyOf(t, "batches.db"))
	const board = "3 5\n#####\n#1 1#\n#####\n"
	for _, line := range fixtureLines(t, "routes.txt") {
		fields := strings.Fields(line)
		status, err := strconv.Atoi(fields[0])
		must(t, err)
		method, path := fields[1], fields[2]
		body := ""
		if method == http.MethodPost {
			body = "1\n" + board
		}
		call(t, status, method, url+path, body)
	}
}
