package web_test

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fangems/fangems/test/kit/testserver"
	"github.com/fangems/fangems/test/kit/webtest"
)

// behindNginx returns a client that reaches the server through a private nginx.
func (c *client) behindNginx(location string) *client {
	program, dir := testserver.Program(c.t, "nginx", "/usr/sbin/nginx"), c.t.TempDir()
	address, err := testserver.FreeAddr()
	check(c.t, err)
	var folders strings.Builder
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		fmt.Fprintf(&folders, "%s_temp_path %s;\n", kind, filepath.Join(dir, kind))
	}
	config := fmt.Sprintf("daemon off; master_process off; pid nginx.pid; events {}\nhttp { access_log off; %s server { listen %s; %s } }",
		&folders, address, strings.ReplaceAll(location, "http://127.0.0.1:8274", c.URL))
	check(c.t, os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(config), 0o600))
	nginx := exec.CommandContext(c.t.Context(), program, "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	nginx.Stderr = c.t.Output()
	check(c.t, nginx.Start())
	c.t.Cleanup(func() { _ = nginx.Wait() })
	webtest.Eventually(c.t, "nginx to listen", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	server, proxied := *c.Server, *c
	server.URL = "http://" + address
	proxied.Server = &server
	return &proxied
}

func TestNothingIsLostBehindNginx(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/serve.md")
	check(t, err)
	documented := regexp.MustCompile("(?s)```nginx\n(.*?)```").FindStringSubmatch(string(manual))[1]
	for name, location := range map[string]string{
		"as documented":       documented,
		"with HTTP/1.0 as is": "location / { proxy_pass http://127.0.0.1:8274; }",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			direct := start(t, webtest.Options{})
			c := direct.behindNginx(location)

			short := "6000\n" + strings.Repeat(easy, 5000)
			for _, body := range []io.Reader{strings.NewReader(short), chunked(short)} {
				r := c.send(http.StatusOK, "POST solve?format=judge&partial", body)
				r.is(strings.Repeat("L\n", 5000))
				equal(t, r.header.Get("Fangems-Missing"), "1000")
			}

			id := c.submit("", strings.Repeat(easy, 5000)+webtest.Hard(0))
			webtest.Eventually(t, "the easy boards", func() bool { return c.batch(id).Finished == 5000 })
			failure := make(chan error)
			go func() {
				response, err := c.http.Do(c.request(t.Context(), "GET batches/"+id+"/answers?format=csv", nil))
				if err == nil {
					_, err = io.Copy(io.Discard, response.Body)
					response.Body.Close()
					if response.StatusCode != http.StatusOK {
						err = cmp.Or(err, fmt.Errorf("status %d", response.StatusCode))
					}
				}
				failure <- err
			}()
			direct.awaitMetric("fangems_replies_under_way 1")
			direct.do(http.StatusNoContent, "DELETE batches/"+id, "")
			if <-failure == nil {
				t.Error("a download that was cut short passed for a whole one")
			}
		})
	}
}

func (c *client) awaitMetric(line string) {
	c.t.Helper()
	webtest.Eventually(c.t, line, func() bool { return strings.Contains(c.do(http.StatusOK, "GET /metrics", "").body, line+"\n") })
}
