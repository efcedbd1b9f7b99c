package web_test

import (
	"mime"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/fangems/fangems/internal/web"
	"github.com/fangems/fangems/test/kit/webtest"
)

const touching = "3 6\n######\n#11  #\n######\n\n"

func (c *client) downloadName(id, query string) string {
	c.t.Helper()
	header := c.do(http.StatusOK, "GET batches/"+id+"/answers?format=csv"+query, "").header
	_, parameters, err := mime.ParseMediaType(header.Get("Content-Disposition"))
	check(c.t, err)
	return parameters["filename"]
}

func TestAnyFileNameIsTakenAndNamesItsDownload(t *testing.T) {
	onBoth(t, web.Config{}, func(t *testing.T, c *client) {
		for name, want := range map[string]string{
			`../a "b"; c=<d>.in.gz`:   "a-b-c-d",
			`C:\tests\żółw.in`:        "żółw",
			"levels.v1.in":            "levels.v1",
			"levels.v2":               "levels.v2",
			"two\r\nlines\x00\xff.in": "two-lines",
			strings.Repeat("石", 255):  strings.Repeat("石", 73),
		} {
			id := c.submit("name="+url.QueryEscape(name), easy)
			equal(t, c.downloadName(id, ""), want+"-answers.csv")
		}
		equal(t, c.batch(c.submit("name=a%0Ab+c.in", easy)).Name, "a\uFFFDb c.in")
		c.do(http.StatusBadRequest, "POST batches?name="+strings.Repeat("x", 256), easy).has("at most 255 characters")
	})
}

func TestAPartialDownloadSaysSo(t *testing.T) {
	t.Parallel()
	c := start(t, webtest.Options{})
	id := c.submit("name=hard.in", webtest.Hard(0))
	equal(t, c.downloadName(id, "&no-wait"), "hard-answers-partial.csv")
	c.do(http.StatusOK, "POST batches/"+id+"/cancel", "")
	equal(t, c.downloadName(id, ""), "hard-answers-partial.csv")
	c.Gate.Open()
	c.do(http.StatusOK, "POST batches/"+id+"/retry", "")
	equal(t, c.downloadName(id, ""), "hard-answers.csv")
	equal(t, c.downloadName(id, "&no-wait"), "hard-answers.csv")
}

func TestWarningsReachTheClient(t *testing.T) {
	onBoth(t, web.Config{}, func(t *testing.T, c *client) {
		for range 2 { // by a search, and from the memo
			warnings := c.do(http.StatusOK, "POST solve?name=%C5%BC", "1\n"+touching+easy).header.Values("Fangems-Warning")
			equal(t, len(warnings), 2)
			reply{t: t, body: strings.Join(warnings, "\n")}.has(`"warning: \u017c: case 1: line 4, column 2: `, "the count says 1")
		}
		flood := c.do(http.StatusOK, "POST solve?name="+strings.Repeat("x", 255), strings.Repeat(touching, 50)).header.Values("Fangems-Warning")
		equal(t, len(strings.Join(flood, "")) < 2<<10, true)
		equal(t, flood[len(flood)-1], `"and more, which a batch would list"`)
		equal(t, c.do(http.StatusOK, "POST solve", easy).header.Get("Fangems-Warning"), "")

		c.do(http.StatusOK, "POST frames", touching+easy+damaged).
			has(`"cases":3`, `"line":13,"column":4,"case":3}`, `"warnings":["warning: case 1: line 3`)

		id := c.submit("", "3\n"+touching)
		reply{t: t, body: strings.Join(c.batch(id).Warnings, "\n")}.has("other solvers disagree")
		c.submit("", easy)
		for range 2 { // read, and remembered
			c.do(http.StatusOK, "GET batches", "").has(`"missing":{"` + id + `":2}`)
		}
	})
}
