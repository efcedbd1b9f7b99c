package testserver

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
)

// requireVariable, when set, makes a test fail where it would have skipped.
const requireVariable = "FANGEMS_TEST_REQUIRE_ALL"

// Missing skips a test for want of a program, such as "chromium", and says so
// even without -v. Under scripts/test, which skips nothing, it fails instead.
func Missing(tb testing.TB, program string) {
	tb.Helper()
	skip(tb, fmt.Errorf("%s is %w", program, ErrNotInstalled))
}

// Program returns the path of the first of the names that is on PATH. If there
// is none, it calls [Missing].
func Program(tb testing.TB, names ...string) string {
	tb.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(tb, names[0])
	return ""
}

func skip(tb testing.TB, reason error) {
	tb.Helper()
	if os.Getenv(requireVariable) != "" {
		tb.Fatalf("%v, and %s forbids skipping", reason, requireVariable)
	}
	if !testing.Verbose() {
		announce(fmt.Sprintf("skipped %s: %v (scripts/test runs it)\n", tb.Name(), reason))
	}
	tb.Skip(reason)
}

// announce writes past the go command, which hides what a passing package prints.
func announce(line string) {
	console, err := openConsole()
	if err != nil {
		fmt.Fprint(os.Stderr, line)
		return
	}
	defer console.Close()
	fmt.Fprint(console, line)
}

func require(tb testing.TB, err error) {
	tb.Helper()
	if errors.Is(err, ErrNotInstalled) {
		skip(tb, err)
	}
	if err != nil {
		tb.Fatal(err)
	}
}

// adopt gives a test a server that has just started, or failed to.
func adopt[S io.Closer](tb testing.TB, server S, err error) S {
	tb.Helper()
	require(tb, err)
	tb.Cleanup(func() {
		if err := server.Close(); err != nil {
			tb.Error(err)
		}
	})
	return server
}
