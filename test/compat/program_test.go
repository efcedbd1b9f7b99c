//go:build linux

package compat

import (
	"context"
	"encoding/json"
	"flag"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fangems/fangems/test/kit/rig"
	"github.com/fangems/fangems/test/kit/testserver"
)

var otherProgram = flag.String("program", "", "test this program, such as the release's, in place of today's")

const (
	// patience only keeps a test from hanging.
	patience = 3 * time.Minute

	// answerFields are the columns of the fixtures' answers.
	answerFields = "case,status,moves,length,key"

	// exitIncomplete is the exit code of a run in which some case has no answer.
	exitIncomplete = 3
)

func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

// newProgram returns the program with an empty local memo of its own.
func newProgram(t *testing.T) rig.Program {
	t.Helper()
	path := *otherProgram
	if path == "" {
		path = testserver.Binary(t)
	}
	return rig.Program{Path: path, Env: []string{"XDG_CACHE_HOME=" + t.TempDir(), "XDG_DATA_HOME=" + t.TempDir()}}
}

// start runs a process until the test ends.
func start(t *testing.T, program rig.Program, args ...string) *rig.Process {
	t.Helper()
	p, err := program.Start(args...)
	must(t, err)
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() && p.Stderr.Lines() > 0 {
			t.Logf("%v:\n%s", p, &p.Stderr)
		}
	})
	return p
}

// run expects an exit code, and returns the standard output.
func run(t *testing.T, program rig.Program, code int, args ...string) string {
	t.Helper()
	p := start(t, program, args...)
	must(t, p.Expect(patient(t), code))
	return p.Stdout.String()
}

// listen starts serve or worker, and returns its URL once it is ready.
func listen(t *testing.T, program rig.Program, args ...string) string {
	t.Helper()
	addr, err := testserver.FreeAddr()
	must(t, err)
	p := start(t, program, append(args, "--listen", addr)...)
	url := "http://" + addr
	must(t, rig.Until(patient(t), url+" is ready", func() bool {
		if p.Exited() {
			t.Fatalf("%v exited", p)
		}
		status, _ := request(t, http.MethodGet, url+"/readyz", "")
		return status == http.StatusOK
	}))
	return url
}

// request returns a status of 0 if no whole reply comes.
func request(t *testing.T, method, url, body string) (status int, reply string) {
	t.Helper()
	r, err := http.NewRequestWithContext(patient(t), method, url, strings.NewReader(body))
	must(t, err)
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err.Error()
	}
	return response.StatusCode, string(text)
}

// call expects a status, and returns the reply.
func call(t *testing.T, want int, method, url, body string) string {
	t.Helper()
	status, reply := request(t, method, url, body)
	if status != want {
		t.Fatalf("%s %s: got %d, want %d: %s", method, url, status, want, reply)
	}
	return reply
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	must(t, json.Unmarshal([]byte(text), &value))
	return value
}

// copyOf returns the path of a copy of a fixture, which the program may change.
func copyOf(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), filepath.Base(name))
	must(t, os.WriteFile(path, []byte(fixture(t, name)), 0o600))
	return path
}

func sameAs(t *testing.T, name, got string) {
	t.Helper()
	if err := rig.Compare(got, fixture(t, name)); err != nil {
		t.Errorf("against %s: %v", name, err)
	}
}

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
