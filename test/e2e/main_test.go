//go:build linux

package e2e

import (
	"context"
	"flag"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/test/kit/rig"
	"github.com/fangems/fangems/test/kit/testserver"
)

// patience bounds every wait, so that a test that would hang says what for.
const patience = 3 * time.Minute

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == stalledCommand {
		runStalledWorker(os.Args[2], os.Args[3])
	}
	// The tests mostly wait, so more can run at once than there are cores.
	if err := flag.Set("test.parallel", "12"); err != nil {
		panic(err)
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func sameLines(t *testing.T, got, want string) {
	t.Helper()
	must(t, rig.Compare(got, want))
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func freeAddr(t *testing.T) string {
	t.Helper()
	addr, err := testserver.FreeAddr()
	must(t, err)
	return addr
}

func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

func until(t *testing.T, what string, holds func() bool) {
	t.Helper()
	must(t, rig.Until(patient(t), what, holds))
}

func plainProgram(t *testing.T) rig.Program {
	t.Helper()
	return rig.Program{Path: testserver.Binary(t), Env: []string{"XDG_CACHE_HOME=" + t.TempDir(), "XDG_DATA_HOME=" + t.TempDir()}}
}

func raceProgram(t *testing.T) rig.Program {
	t.Helper()
	return rig.Program{Path: testserver.RaceBinary(t)}
}

// start runs a process until the test ends, and shows its log if the test fails.
func start(t *testing.T, program rig.Program, args ...string) *rig.Process {
	t.Helper()
	p, err := program.Start(args...)
	must(t, err)
	t.Cleanup(func() {
		p.Kill()
		if p.Misbehaved() {
			t.Errorf("%v raced or panicked", p)
		}
		showLogs(t, p)
	})
	return p
}

func showLogs(t *testing.T, processes ...*rig.Process) {
	for _, p := range processes {
		if t.Failed() {
			t.Logf("%v:\n%s", p, &p.Stderr)
		}
	}
}

func output(t *testing.T, program rig.Program, args ...string) string {
	t.Helper()
	text, err := program.Output(patient(t), args...)
	must(t, err)
	return text
}

// exits waits for an exit code and some messages, and returns the standard output.
func exits(t *testing.T, p *rig.Process, code int, messages ...string) string {
	t.Helper()
	must(t, p.Expect(patient(t), code, messages...))
	return p.Stdout.String()
}

func says(t *testing.T, p *rig.Process, text string) {
	t.Helper()
	must(t, p.Says(patient(t), text))
}

// get returns a status of 0 if nothing answers.
func get(t *testing.T, url string, header ...string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(patient(t), http.MethodGet, url, nil)
	must(t, err)
	if len(header) == 2 {
		request.Header.Set(header[0], header[1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, string(text)
}

func untilStatus(t *testing.T, url string, want int) {
	t.Helper()
	until(t, url+" is "+http.StatusText(want), func() bool {
		status, _ := get(t, url)
		return status == want
	})
}

func execute(t *testing.T, url, sql string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	must(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), sql)
	must(t, err)
}
