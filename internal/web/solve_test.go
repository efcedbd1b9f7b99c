package web_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/web"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/webtest"
)

func gzipped(t *testing.T, text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, text)
	check(t, err)
	check(t, w.Close())
	return packed.String()
}

func TestSolveGivesTheRightAnswers(t *testing.T) {
	onBoth(t, web.Config{}, func(t *testing.T, c *client) {
		boards, want := corpusNamed(t, "published20")
		c.do(http.StatusOK, "POST solve?format=judge", boards).is(want)
		c.do(http.StatusOK, "POST solve?format=judge", gzipped(t, boards)).is(want)
		c.send(http.StatusOK, "POST solve?format=judge", chunked(boards)).is(want)
		// The memo knows only that case 8 has nothing within 18 moves.
		c.do(http.StatusOK, "POST solve?format=judge&max-moves=0", boards).has("\nRDRULDRURULURDRDLUL\n")
		c.do(http.StatusOK, "POST solve?format=judge", boards).is(want)

		c.do(http.StatusOK, "POST solve?format=csv&fields=file,case,status,moves&name==x", easy+damaged).
			is("file,case,status,moves\n'=x,1,solved,L\n'=x,2,invalid,\n")
		c.do(http.StatusOK, "POST solve", easy+damaged).has(`"case":2,"status":"invalid"`, `"error":"line 8, column 4: unknown character 'x'`)
		c.do(http.StatusOK, "POST solve?format=judge&strict", "4 4\n####\n#11#\n#  #\n####\n").is("invalid\n")
		c.do(http.StatusOK, "POST solve?format=judge", strings.Repeat(easy, 1500)).is(strings.Repeat("L\n", 1500))
		equal(t, len(c.batches()), 0)
	})
}

func TestEveryDisguiseGetsItsOwnAnswerFromTheMemo(t *testing.T) {
	onBoth(t, web.Config{}, func(t *testing.T, c *client) {
		board := boardtest.Must("########", "##   1##", "##  2  #", "#  1  ##", "##2   ##", "#   1@##", "###   ##", "#### ###", "########")
		c.do(http.StatusOK, "POST solve", board.String()).has(`"moves":"LURD"`, `"source":"search"`)
		searches, err := solve.NewPool(solve.PoolConfig{Jobs: 1})
		check(t, err)
		for _, disguise := range boardtest.Disguises(board) {
			want, _, err := searches.Search(t.Context(), disguise, solve.Limits{})
			check(t, err)
			c.do(http.StatusOK, "POST solve?format=csv&fields=moves,source", disguise.String()).is("moves,source\n" + want.Moves[0] + ",memo\n")
		}
	})
}

func TestAPartNeverPassesForTheWhole(t *testing.T) {
	onBoth(t, web.Config{}, func(t *testing.T, c *client) {
		short := "3\n" + easy
		for _, route := range []string{"POST solve", "POST analyze"} {
			c.do(http.StatusBadRequest, route, short).has("lacks 2 of the boards", `"missing":2`)
			c.do(http.StatusBadRequest, route, "3\n").has(`"missing":3`)
			c.send(http.StatusBadRequest, route, chunked("3000\n"+strings.Repeat(easy, 2000))).has(`"missing":1000`)
			part := c.do(http.StatusOK, route+"?partial&fields=moves", short)
			part.is(`{"moves":"L"}` + "\n")
			equal(t, part.header.Get("Fangems-Missing"), "2")
		}
		id := c.submit("name=short.in", short)
		c.do(http.StatusConflict, "GET batches/"+id+"/answers", "").has(`"missing":2`)
		part := c.do(http.StatusOK, "GET batches/"+id+"/answers?partial&format=judge", "")
		part.is("L\n")
		equal(t, part.header.Get("Fangems-Missing"), "2")
		equal(t, c.downloadName(id, "&partial"), "short-answers-partial.csv")
	})
}

func TestMemoRoute(t *testing.T) {
	onBoth(t, web.Config{}, func(t *testing.T, c *client) {
		key := boardtest.Must("######", "#1  1#", "######").Canonical().Key.String()
		c.do(http.StatusNotFound, "GET memo/"+key, "")
		c.do(http.StatusBadRequest, "GET memo/xyz", "").has("32 hexadecimal digits")
		c.do(http.StatusOK, "POST solve", easy)
		c.do(http.StatusOK, "GET memo/"+key, "").has(`"status":"solved","length":1`)
		c.do(http.StatusOK, "POST solve", easy).has(`"source":"memo"`)

		_, err := c.Backend.Memo().Purge(t.Context(), store.Filter{})
		check(t, err)
		c.do(http.StatusNotFound, "GET memo/"+key, "")
		c.do(http.StatusOK, "POST solve", easy).has(`"source":"search"`)
	})
}

func TestSearchesAreLimitedAndEndWithTheirClients(t *testing.T) {
	onBoth(t, web.Config{MaxSearches: 1}, func(t *testing.T, c *client) {
		hangUp := c.background("POST solve", webtest.Hard(0))
		c.Gate.Await(t, 1)
		equal(t, c.do(http.StatusTooManyRequests, "POST solve", cascade).header.Get("Retry-After"), "1")
		equal(t, len(c.batches()), 0)
		hangUp()
		c.Gate.Await(t, 0)
		c.awaitMetric("fangems_solve_requests_searching 0")
		c.do(http.StatusOK, "POST solve?format=judge", cascade).is("L\n")
		if c.Postgres != "" {
			equal(t, storedBatches(t, c.Postgres), 0)
		}
	})
}

// storedBatches also counts those that no list shows.
func storedBatches(t *testing.T, url string) (n int) {
	conn, err := pgx.Connect(t.Context(), url)
	check(t, err)
	defer conn.Close(t.Context())
	check(t, conn.QueryRow(t.Context(), "SELECT count(*) FROM batches").Scan(&n))
	return n
}

func TestSearchTimeIsLimited(t *testing.T) {
	onBoth(t, web.Config{Limits: solve.Limits{Timeout: 20 * time.Millisecond}, MaxTimeout: time.Minute}, func(_ *testing.T, c *client) {
		c.do(http.StatusOK, "POST solve", webtest.Hard(0)).has(`"status":"gave-up"`, "out of time")
		c.do(http.StatusBadRequest, "POST solve?timeout=1s", easy).has("at most 20ms")
		c.do(http.StatusBadRequest, "POST batches?timeout=1h", easy).has("at most 1m")
		c.do(http.StatusAccepted, "POST batches?timeout=1m", easy).has(`"timeout_seconds":60`)
	})
}

func TestBodySizeIsLimited(t *testing.T) {
	onBoth(t, web.Config{MaxBody: 4096}, func(t *testing.T, c *client) {
		long := strings.Repeat(easy, 1000)
		for _, line := range []string{"POST solve", "POST batches"} {
			c.do(http.StatusRequestEntityTooLarge, line, long).has("4.0 KiB")
			c.do(http.StatusRequestEntityTooLarge, line, gzipped(t, long))
		}
		c.send(http.StatusRequestEntityTooLarge, "POST batches", chunked(long))
		c.send(http.StatusRequestEntityTooLarge, "POST solve", chunked(strings.Repeat("\n", 5000)))
		equal(t, len(c.batches()), 0)
	})
}

func TestBadRequestsNameTheirFault(t *testing.T) {
	t.Parallel()
	c := start(t, webtest.Options{})
	for line, want := range map[string]string{
		"POST solve?format=xml":              "want one of jsonl, judge, csv",
		"POST solve?max-moves=-1":            "want a whole number",
		"POST solve?max_moves=3":             `unknown parameter \"max_moves\"`,
		"POST solve?max-moves=2147483648":    "from 0 to 2147483647",
		"POST solve?timeout=0":               "want a length of time",
		"POST solve?fields=colour":           "colour",
		"POST solve?format=judge&fields=key": "no fields",
		"POST solve?strict=maybe":            "true or false",
		"POST solve?x=%zz":                   "malformed",
		"POST batches?pack=0":                "from 1 to",
		"POST batches?remember=some":         "costly",
		"POST frames?moves=LX":               "move 2 is 'X'",
	} {
		c.do(http.StatusBadRequest, line, easy).has(want)
	}
	c.do(http.StatusBadRequest, "POST solve", "").has("no boards")
	c.do(http.StatusBadRequest, "POST batches", "hello").has("no boards")
	c.do(http.StatusBadRequest, "POST solve", gzipped(t, easy+strings.Repeat("#", 5<<20))).has(`"line":6`)
	c.do(http.StatusBadRequest, "POST frames", damaged).has(`"line":3,"column":4,"case":1`)
	c.do(http.StatusNotFound, "GET nothing", "").has(`{"error":`)
	c.do(http.StatusNotFound, "GET /static/js", "").has(`{"error":`)
	equal(t, c.do(http.StatusMethodNotAllowed, "GET solve", "").header.Get("Allow"), "POST")
}

func TestFramesFollowTheCascade(t *testing.T) {
	t.Parallel()
	c := start(t, webtest.Options{})
	c.do(http.StatusOK, "POST frames?moves=L", cascade+easy).has(
		`{"slides":[{"from":[1,3],"to":[1,2]},{"from":[1,5],"to":[1,3]},{"from":[1,6],"to":[1,4]}],"vanished":[[1,2],[1,3]],"after":["########","#1  1  #","########"]},`+
			`{"slides":[{"from":[1,4],"to":[1,2]}],"vanished":[[1,1],[1,2]],"after":["########","#      #","########"]}`,
		`"cleared":true,"cases":2`)
	c.do(http.StatusOK, "POST frames", easy).has(`"moves":[],"cleared":false,"cases":1`)
}

func TestAClusterWithoutItsParts(t *testing.T) {
	t.Parallel()
	c := start(t, webtest.Options{Cluster: true, NoWorker: true})
	c.do(http.StatusServiceUnavailable, "POST solve", easy).has("no worker is running")

	form := boardtest.Must("######", "#1  1#", "######").Canonical()
	searches, err := solve.NewPool(solve.PoolConfig{Jobs: 1})
	check(t, err)
	result, _, err := searches.Search(t.Context(), form.Board, solve.Limits{})
	check(t, err)
	_, err = c.Backend.Memo().Save(t.Context(), []store.Entry{{Key: form.Key, Board: form.Board, Result: result, Engine: 1}})
	check(t, err)

	c.Redis.Stop()
	c.do(http.StatusOK, "POST solve?format=judge", easy).is("L\n")
	c.do(http.StatusServiceUnavailable, "POST batches", cascade)
	c.do(http.StatusServiceUnavailable, "GET /readyz", "").has(`"outage":"redis"`)
	c.do(http.StatusOK, "GET /healthz", "")
	c.do(http.StatusOK, "GET cluster", "").has(`"queue_error"`)
}
