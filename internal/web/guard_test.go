package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/fangems/fangems/internal/web"
	"github.com/fangems/fangems/test/kit/webtest"
)

func TestOnlyHealthAndThePageAreOpen(t *testing.T) {
	t.Parallel()
	c := start(t, webtest.Options{Config: web.Config{Token: "sesame"}})
	for _, credentials := range []string{"", "Bearer", "Bearer sesam", "Bearer sesame2", "Basic sesame"} {
		stranger := c.with("Authorization", credentials)
		for pattern := range web.Routes() {
			line := strings.NewReplacer("{", "", "}", "").Replace(pattern)
			if line == "GET /healthz" || line == "GET /readyz" {
				stranger.do(http.StatusOK, line, "")
				continue
			}
			equal(t, stranger.do(http.StatusUnauthorized, line, "").header.Get("WWW-Authenticate"), `Bearer realm="fangems"`)
		}
		stranger.do(http.StatusOK, "GET /", "").has("<title>fangems")
		equal(t, stranger.do(http.StatusOK, "GET /static/js/main.js", "").header.Get("Content-Type"), "text/javascript; charset=utf-8")
	}
	c.with("Authorization", "bearer sesame").do(http.StatusOK, "GET server", "")
}

func TestATicketOpensOneBatchsAnswers(t *testing.T) {
	t.Parallel()
	c := start(t, webtest.Options{Config: web.Config{Token: "sesame"}})
	id, other := c.submit("", easy), c.submit("", easy)
	ticket := "?ticket=" + decode[struct{ Ticket string }](c.do(http.StatusOK, "POST batches/"+id+"/ticket", "")).Ticket
	browser := c.with("Authorization", "")
	browser.do(http.StatusOK, "GET batches/"+id+"/answers"+ticket, "").has(`"moves":"L"`)
	browser.do(http.StatusUnauthorized, "GET batches/"+other+"/answers"+ticket, "")
	browser.do(http.StatusUnauthorized, "DELETE batches/"+id+ticket, "")
}

// The names here are only headers: every request goes to the test's own server.
func TestOtherSitesCannotDriveTheServer(t *testing.T) {
	t.Parallel()
	c := start(t, webtest.Options{Config: web.Config{Hosts: []string{"gems"}, PublicURL: &url.URL{Scheme: "https", Host: "gems.example"}}})
	for _, headers := range [][]string{
		{"Host", "localhost:8274"}, {"Host", "[::1]:1"}, {"Host", "GEMS"}, {"Host", "gems.example"},
		{"Origin", c.URL, "Sec-Fetch-Site", "same-origin"}, {"Origin", "https://gems.example"}, {"Sec-Fetch-Site", "none"},
	} {
		c.with(headers...).do(http.StatusOK, "POST solve", easy)
	}
	for _, headers := range [][]string{
		{"Host", "other.example"}, {"Host", "localhost.other.example"}, {"Host", "192.0.2.1"},
		{"Host", "other.example", "Origin", "http://other.example", "Sec-Fetch-Site", "same-origin"},
		{"Origin", "http://other.example"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"}, {"Origin", c.URL + ".other.example"},
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"},
	} {
		for _, line := range []string{"POST batches", "GET batches", "OPTIONS batches"} {
			equal(t, c.with(headers...).do(http.StatusForbidden, line, easy).header.Get("Access-Control-Allow-Origin"), "")
		}
	}
	equal(t, len(c.batches()), 0)

	c.with("Host", "other.example").do(http.StatusForbidden, "GET /", "")
	policy := c.with("Sec-Fetch-Site", "cross-site").do(http.StatusOK, "GET /", "").header.Get("Content-Security-Policy")
	if !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is lax: %s", policy)
	}
}
