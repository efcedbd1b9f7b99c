package web_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"github.com/fangems/fangems/internal/web"
	"github.com/fangems/fangems/test/kit/webtest"
)

func xzipped(t *testing.T, text string) string {
	var packed bytes.Buffer
	w, err := xz.WriterConfig{DictCap: 1 << 20}.NewWriter(&packed)
	check(t, err)
	_, err = io.WriteString(w, text)
	check(t, err)
	check(t, w.Close())
	return packed.String()
}

func TestWideWindowsAreUnpackedWhole(t *testing.T) {
	t.Parallel()
	c := start(t, webtest.Options{Config: web.Config{MaxBody: 64 << 10}})
	boards, want := corpusNamed(t, "modest200")
	encoder, err := zstd.NewWriter(nil)
	check(t, err)
	packed := xzipped(t, boards)
	for _, body := range []string{packed, string(encoder.EncodeAll([]byte(boards), nil))} {
		c.do(http.StatusOK, "POST solve?format=judge", body).is(want)
		c.send(http.StatusOK, "POST solve?format=judge", chunked(body)).is(want)
		equal(t, c.judged(c.submit("", body)), want)
		c.do(http.StatusOK, "POST frames", body).has(`"cases":200`)
	}
	for _, line := range []string{"POST solve", "POST batches"} {
		c.do(http.StatusBadRequest, line, gzipped(t, packed)).has("compressed twice")
		c.do(http.StatusBadRequest, line, packed[:len(packed)/2]).has("truncated")
		c.do(http.StatusRequestEntityTooLarge, line, xzipped(t, boards+boards+boards+boards+boards))
	}
}

func TestASlowUploadOfXZHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	c := start(t, webtest.Options{})
	body := xzipped(t, easy)
	slow := c.dial("POST /api/v1/solve", fmt.Sprint("Content-Length: ", 1<<20))
	write(t, slow, body)
	c.awaitMetric("fangems_solve_requests_searching 1")
	c.do(http.StatusOK, "POST solve?format=judge", body).is("L\n")
}

func TestATricklingUploadLosesItsPlace(t *testing.T) {
	t.Parallel()
	const patience = 2 * time.Second
	c := start(t, webtest.Options{Config: web.Config{Patience: patience, MaxSearches: 1}})
	for _, line := range []string{"POST /api/v1/solve", "POST /api/v1/batches"} {
		conn := c.dial(line, "Content-Length: 1000000")
		write(t, conn, strings.Repeat(easy, 10_000)) // a quick start earns no more than the patience
		trickled := make(chan struct{})
		go func() {
			defer close(trickled)
			for err := error(nil); err == nil; time.Sleep(patience / 20) {
				_, err = io.WriteString(conn, "\n")
			}
		}()
		readResponse(t, conn, http.StatusRequestTimeout)
		check(t, conn.Close())
		<-trickled
	}
}

func TestRepliesAreBounded(t *testing.T) {
	t.Parallel()
	c := start(t, webtest.Options{Config: web.Config{MaxSearches: 1}})
	record := fmt.Sprintf(`{"id": "%s", "board": ["####", "#11#", "####"]}`+"\n", strings.Repeat("x", 3<<20))
	id := c.submit("", record+record)
	c.do(http.StatusBadRequest, "GET batches/"+id+"/cases", "").has("ask for fewer")
	c.do(http.StatusOK, "GET batches/"+id+"/cases?limit=1", "")

	hard := c.submit("", webtest.Hard(0))
	for range 4 {
		defer c.background("GET batches/"+hard+"/answers", "")()
	}
	c.awaitMetric("fangems_replies_under_way 4")
	var refused sync.WaitGroup
	for _, line := range []string{"GET batches/" + id + "/answers", "GET batches/" + id + "/cases", "POST frames"} {
		refused.Go(func() { c.do(http.StatusTooManyRequests, line, "") })
	}
	refused.Wait()
}

func TestADownloadOfALoadingBatchCountsWhatItLacks(t *testing.T) {
	onBoth(t, web.Config{}, func(t *testing.T, c *client) {
		body := "3000\n" + strings.Repeat(easy, 2000)
		upload := c.dial("POST /api/v1/batches", fmt.Sprint("Content-Length: ", len(body)+1))
		write(t, upload, body)
		webtest.Eventually(t, "the first page", func() bool { return len(c.batches()) == 1 && c.batches()[0].Total > 0 })
		download := c.dial("GET /api/v1/batches/"+c.batches()[0].ID+"/answers", "Connection: close")
		c.awaitMetric("fangems_replies_under_way 1")
		write(t, upload, "\n")
		reply, err := io.ReadAll(download)
		check(t, err)
		if head, _, _ := strings.Cut(string(reply), "\r\n\r\n"); !strings.Contains(head, "409 Conflict") || !strings.Contains(head, "Fangems-Missing: 1000") {
			t.Errorf("the reply begins\n%s", head)
		}
	})
}
