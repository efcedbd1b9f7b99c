//go:build linux

package compat

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
)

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
