package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/test/kit/testserver"
	"github.com/fangems/fangems/test/kit/webtest"
)

func TestServeRefusesUnsafeAndMalformedFlags(t *testing.T) {
	for flags, want := range map[string]string{
		"--listen 0.0.0.0:0":        "needs --token",
		"--listen :0":               "needs --token",
		"--listen [::]:0":           "needs --token",
		"--listen 8274":             "want a host and a port",
		"--token ключ":              "printable ASCII",
		"--public-url gems.example": "--public-url",
		"--max-body 0":              "more than 0",
	} {
		var stderr bytes.Buffer
		code := run(t.Context(), append([]string{"serve"}, strings.Fields(flags)...), nil, io.Discard, &stderr)
		if code != exitUsage || !strings.Contains(stderr.String(), want) {
			t.Errorf("serve %s: exit %d and %q, want a usage error with %q", flags, code, &stderr, want)
		}
	}
}

// A servedProcess is the built program's serve, on a free port of loopback.
type servedProcess struct {
	*exec.Cmd
	t          *testing.T
	url, token string
	log        *bufio.Reader // what follows the page's address
	startLog   string        // up to and with it
}

func startServe(t *testing.T, token string, flags ...string) *servedProcess {
	s := &servedProcess{t: t, token: token, Cmd: exec.CommandContext(t.Context(), testserver.Binary(t),
		append([]string{"serve", "--listen", "127.0.0.1:0", "--token", token}, flags...)...)}
	stderr, err := s.StderrPipe()
	s.check(err)
	s.check(s.Start())
	t.Cleanup(func() { _ = s.Wait() })
	s.log = bufio.NewReader(stderr)
	announcement := regexp.MustCompile(`The page is at (http://[^/]+)/(?:#token=(\w+))?`)
	for s.url == "" {
		line, err := s.log.ReadString('\n')
		if s.startLog += line; err != nil {
			t.Fatalf("serve ended: %s", s.startLog)
		}
		if match := announcement.FindStringSubmatch(line); match != nil {
			if s.url = match[1]; token == autoToken {
				s.token = match[2]
			}
		}
	}
	return s
}

func (s *servedProcess) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *servedProcess) call(method, path string, body io.Reader) []byte {
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+"/api/v1/"+path, body)
	s.check(err)
	request.Close = true
	request.Header.Set("Authorization", "Bearer "+s.token)
	response, err := http.DefaultClient.Do(request)
	s.check(err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	s.check(err)
	return content
}

func TestServeResumesAfterAKill(t *testing.T) {
	t.Parallel()
	cache, boards := filepath.Join(t.TempDir(), "memo.db"), testserver.NamedCorpus(t, "judge2000")
	content, err := os.ReadFile(boards.In)
	s := startServe(t, autoToken, "--cache", cache, "--jobs", "1")
	s.check(err)

	half, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	s.check(err)
	defer half.Close()
	_, err = fmt.Fprintf(half, "POST /api/v1/batches HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s", s.token, len(content)+1, content)
	s.check(err)
	webtest.Eventually(t, "a page of the upload", func() bool { return bytes.Contains(s.call("GET", "batches", nil), []byte(`"total":1024`)) })
	var batch scheduler.Batch
	s.check(json.Unmarshal(s.call("POST", "batches", bytes.NewReader(content)), &batch))
	s.check(s.Process.Kill())
	_ = s.Wait()
	if batch.State != scheduler.Running {
		t.Fatalf("the batch was %q at the kill", batch.State)
	}

	const secret = "open-sesame"
	s = startServe(t, secret, "--cache", cache)
	if got := s.call("GET", "batches/"+batch.ID+"/answers?format=judge", nil); string(got) != boards.Want {
		t.Errorf("the resumed batch's answers are wrong: %.200s", got)
	}
	if list := s.call("GET", "batches", nil); bytes.Count(list, []byte(`"state":"done"`)) != 1 || bytes.Contains(list, []byte(`"state":"running"`)) {
		t.Errorf("the half-uploaded batch came to life: %s", list)
	}
	if runtime.GOOS == "windows" {
		return // which has no SIGTERM
	}
	s.check(s.Process.Signal(syscall.SIGTERM))
	rest, err := io.ReadAll(s.log)
	s.check(err)
	s.check(s.Wait())
	if log := s.startLog + string(rest); strings.Contains(log, secret) {
		t.Errorf("the log holds the token: %s", log)
	}
}

func TestServeMovesItsBatchesOutOfTheCacheFolder(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the folders of this test are those of Linux")
	}
	cache, data := t.TempDir(), t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	t.Setenv("XDG_DATA_HOME", data)
	s := startServe(t, autoToken, "--batches", filepath.Join(cache, "fangems", "memo-batches.db"))
	s.call("POST", "batches?name=kept", strings.NewReader("#####\n#1 1#\n#####\n"))
	for _, when := range []string{"at first use", "once the cache folder is emptied"} {
		s.check(s.Process.Kill())
		_ = s.Wait()
		if when != "at first use" {
			s.check(os.RemoveAll(cache))
		}
		s = startServe(t, autoToken)
		if got := s.call("GET", "batches/kept/answers?format=judge", nil); string(got) != "L\n" {
			t.Errorf("%s the batch gives %s", when, got)
		}
	}
}

func TestServeFrontsACluster(t *testing.T) {
	t.Parallel()
	services := []string{"--redis", testserver.NewRedis(t).URL(), "--postgres", testserver.NewDatabase(t)}
	command := func(args ...string) *exec.Cmd { return exec.CommandContext(t.Context(), testserver.Binary(t), args...) }
	if out, err := command("migrate", services[2], services[3]).CombinedOutput(); err != nil {
		t.Fatalf("migrate: %v: %s", err, out)
	}
	s, worker := startServe(t, autoToken, append([]string{"--cluster"}, services...)...), command(append([]string{"worker"}, services...)...)
	s.check(worker.Start())
	t.Cleanup(func() { _ = worker.Wait() })

	var batch scheduler.Batch
	s.check(json.Unmarshal(s.call("POST", "batches", strings.NewReader("#####\n#1 1#\n#####\n")), &batch))
	if got := s.call("GET", "batches/"+batch.ID+"/answers?format=judge", nil); string(got) != "L\n" {
		t.Errorf("the answer is %q, want L", got)
	}
	want, err := command(append([]string{"status", "--json", batch.ID}, services...)...).Output()
	s.check(err)
	if got := s.call("GET", "batches/"+batch.ID, nil); !bytes.Equal(got, want) {
		t.Errorf("the API says %s, and status --json says %s", got, want)
	}
}
