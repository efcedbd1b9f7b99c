package web_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fangems/fangems/internal/web"
	"github.com/fangems/fangems/test/kit/webtest"
)

func TestAnswersStreamBeforeAHardBoardEnds(t *testing.T) {
	onBoth(t, web.Config{}, func(t *testing.T, c *client) {
		boards := easy + webtest.Hard(0)
		var streams []*bufio.Reader
		for _, request := range []*http.Request{
			c.request(t.Context(), "POST solve?format=judge", strings.NewReader(boards)),
			c.request(t.Context(), "GET batches/"+c.submit("", boards)+"/answers?format=judge", nil),
		} {
			response, err := c.http.Do(request) //nolint:bodyclose // the test's context ends it
			check(t, err)
			streams = append(streams, bufio.NewReader(response.Body))
			equal(t, nextLine(t, streams[len(streams)-1]), "L\n")
		}
		c.Gate.Open()
		for _, stream := range streams {
			equal(t, nextLine(t, stream), "L\n")
		}
	})
}

func nextLine(t *testing.T, r *bufio.Reader) string {
	t.Helper()
	line, err := r.ReadString('\n')
	check(t, err)
	return line
}

// dial opens a bare connection, and sends the head of a request.
func (c *client) dial(line string, headers ...string) *net.TCPConn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(c.URL, "http://"))
	check(c.t, err)
	c.t.Cleanup(func() { conn.Close() })
	check(c.t, conn.SetDeadline(time.Now().Add(webtest.Patience)))
	_, err = fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: localhost\r\n%s\r\n\r\n", line, strings.Join(headers, "\r\n"))
	check(c.t, err)
	return conn.(*net.TCPConn)
}

func write(t *testing.T, conn net.Conn, text string) {
	t.Helper()
	_, err := io.WriteString(conn, text)
	check(t, err)
}

func readResponse(t *testing.T, conn net.Conn, status int) *bufio.Reader {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // the connection is closed
	check(t, err)
	equal(t, response.StatusCode, status)
	return bufio.NewReader(response.Body)
}

func TestALateFailureCutsTheAnswers(t *testing.T) {
	t.Parallel()
	c := start(t, webtest.Options{})
	id := c.submit("", easy+webtest.Hard(0))
	stream := readResponse(t, c.dial("GET /api/v1/batches/"+id+"/answers?fields=moves", "Connection: close"), http.StatusOK)
	equal(t, nextLine(t, stream), `{"moves":"L"}`+"\n")

	c.do(http.StatusNoContent, "DELETE batches/"+id, "")
	rest, err := io.ReadAll(stream)
	if err == nil || !strings.HasPrefix(string(rest), `{"error":"there is no batch`) {
		t.Errorf("the stream ended with %q and %v, want an error line and a cut", rest, err)
	}
}

func TestAClientMaySendEverythingBeforeItReads(t *testing.T) {
	t.Parallel()
	c := start(t, webtest.Options{})
	// The name makes the answers more than the sockets hold, the cases are more
	// than the pipeline holds, and the padding is more than the sockets hold.
	const cases = 30_000
	body := strings.Repeat("###\n#1#\n###\n\n", cases) + strings.Repeat("note"+strings.Repeat("x", 64<<10)+"\n", 100)
	conn := c.dial("POST /api/v1/solve?fields=file&name="+strings.Repeat("x", 255), "Transfer-Encoding: chunked")
	check(t, conn.SetWriteBuffer(64<<10))
	write(t, conn, fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", len(body), body))
	answers, err := io.ReadAll(readResponse(t, conn, http.StatusOK))
	check(t, err)
	equal(t, bytes.Count(answers, []byte("\n")), cases)
}

func TestARefusalReachesAClientThatIsStillSending(t *testing.T) {
	t.Parallel()
	c := start(t, webtest.Options{Config: web.Config{MaxBody: 4096}})
	readResponse(t, c.dial("POST /api/v1/batches", "Content-Length: 1000000000"), http.StatusRequestEntityTooLarge)

	body := strings.Repeat("\n", 12<<20)
	conn := c.dial("POST /api/v1/batches", fmt.Sprint("Content-Length: ", len(body)))
	write(t, conn, body)
	readResponse(t, conn, http.StatusRequestEntityTooLarge)
}

func TestBadInputIsRefusedWhileItIsStillArriving(t *testing.T) {
	onBoth(t, web.Config{}, func(t *testing.T, c *client) {
		for _, line := range []string{"POST /api/v1/solve", "POST /api/v1/batches"} {
			conn := c.dial(line, "Content-Length: 100000000")
			write(t, conn, "\x1f\x8b"+strings.Repeat("not gzip", 1000))
			readResponse(t, conn, http.StatusBadRequest)
		}
	})
}

func TestStalledUploadsAreDroppedAndLongSearchesAreNot(t *testing.T) {
	const patience = time.Second
	onBoth(t, web.Config{Patience: patience}, func(t *testing.T, c *client) {
		for _, line := range []string{"POST /api/v1/solve", "POST /api/v1/batches"} {
			conn := c.dial(line, "Content-Length: 1000")
			write(t, conn, easy)
			readResponse(t, conn, http.StatusRequestTimeout)
		}
		equal(t, len(c.batches()), 0)
		c.do(http.StatusOK, "POST solve?format=judge&timeout="+(3*patience/2).String(), webtest.Hard(0)).is("gave-up\n")
	})
}

func TestShutdownFinishesWhatItCanAndEndsTheRest(t *testing.T) {
	t.Parallel()
	for grace, status := range map[time.Duration]int{time.Minute: http.StatusOK, time.Millisecond: http.StatusServiceUnavailable} {
		c := start(t, webtest.Options{Config: web.Config{Grace: grace}})
		conn := c.dial("POST /api/v1/solve", fmt.Sprint("Content-Length: ", len(webtest.Hard(0))))
		write(t, conn, webtest.Hard(0))
		c.Gate.Await(t, 1)
		go c.Stop()
		if status == http.StatusOK {
			webtest.Eventually(t, "the listener to close", func() bool {
				probe, err := net.Dial("tcp", conn.RemoteAddr().String())
				if err == nil {
					probe.Close()
				}
				return err != nil
			})
			c.Gate.Open()
		}
		readResponse(t, conn, status)
		c.Stop()
	}
}
