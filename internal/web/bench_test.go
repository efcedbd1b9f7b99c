package web_test

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/webtest"
)

// BenchmarkMemoHit takes turns between /healthz and single-board memo hits on
// the same connections, and reports the second rate as a share of the first. The
// client is as thin as can be, so that its own cost does not flatter the share.
func BenchmarkMemoHit(b *testing.B) {
	for _, mode := range []string{"embedded", "cluster"} {
		b.Run(mode, func(b *testing.B) {
			c := start(b, webtest.Options{Cluster: mode == "cluster", NoWorker: true})
			requests := knownBoards(b, c.Backend.Memo(), 20_000)
			for _, clients := range []int{1, 16} {
				b.Run(fmt.Sprint("clients=", clients), func(b *testing.B) { compareWithHealth(b, c, clients, requests) })
			}
		})
	}
}

// knownBoards fills the memo, and returns a request for each board.
func knownBoards(b *testing.B, memo store.Memo, count int) (requests [][]byte) {
	solver, err := engine.NewSolver(engine.Options{})
	check(b, err)
	var entries []store.Entry
	for _, board := range boardtest.Boards(boardtest.Level, count, 1) {
		if _, settled := board.Inspect(); settled {
			continue
		}
		form := board.Canonical()
		result, err := solver.Search(b.Context(), form.Board, 18)
		check(b, err)
		entries = append(entries, store.Entry{Key: form.Key, Board: form.Board, Result: result, Engine: engine.Version})
		body := fmt.Sprintf("1\n%d %d\n%v\n\n", board.Height(), board.Width(), board)
		requests = append(requests, fmt.Appendf(nil, "POST /api/v1/solve HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", len(body), body))
	}
	_, err = memo.Save(b.Context(), entries)
	check(b, err)
	return requests
}

type thinClient struct {
	net.Conn
	replies *bufio.Reader
	body    bytes.Buffer
}

func (c *thinClient) ask(request []byte, want string) error {
	if _, err := c.Write(request); err != nil {
		return err
	}
	response, err := http.ReadResponse(c.replies, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	c.body.Reset()
	if _, err = c.body.ReadFrom(response.Body); err == nil && !bytes.Contains(c.body.Bytes(), []byte(want)) {
		err = fmt.Errorf("got %q, want %s", &c.body, want)
	}
	return err
}

func compareWithHealth(b *testing.B, c *client, connections int, requests [][]byte) {
	clients := make([]thinClient, connections)
	for i := range clients {
		conn, err := net.Dial("tcp", strings.TrimPrefix(c.URL, "http://"))
		check(b, err)
		b.Cleanup(func() { conn.Close() })
		clients[i] = thinClient{Conn: conn, replies: bufio.NewReader(conn)}
	}
	turn := func(requests [][]byte, sent *atomic.Int64, want string) time.Duration {
		begun := time.Now()
		var group errgroup.Group
		for i := range clients {
			group.Go(func() (err error) {
				for n := 0; n < 100 && err == nil; n++ {
					err = clients[i].ask(requests[int(sent.Add(1))%len(requests)], want)
				}
				return err
			})
		}
		check(b, group.Wait())
		return time.Since(begun)
	}

	var (
		probe         = [][]byte{[]byte("GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")}
		probed, asked atomic.Int64
		health, hits  time.Duration
	)
	for b.Loop() {
		health += turn(probe, &probed, "ok")
		hits += turn(requests, &asked, `"source":"memo"`)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(probed.Load())/health.Seconds(), "healthz/s")
	b.ReportMetric(float64(asked.Load())/hits.Seconds(), "hits/s")
	b.ReportMetric(health.Seconds()/hits.Seconds(), "share")
}
