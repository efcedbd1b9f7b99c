package server_test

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

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/boardtest"
	"github.com/fangems/fangems/internal/server/servertest"
	"github.com/fangems/fangems/store"
)

// BenchmarkMemoHit takes turns between /healthz and single-board memo hits on
// one connection, and reports the second rate as a share of the first. The
// client is as thin as can be, so that its own cost does not flatter the share.
// "hot" asks for a few boards again and again. "cold" never repeats a board
// soon enough to spare the memo.
func BenchmarkMemoHit(b *testing.B) {
	for _, mode := range []string{"embedded", "cluster"} {
		b.Run(mode, func(b *testing.B) {
			c := start(b, servertest.Options{Cluster: mode == "cluster", NoWorker: true})
			requests := knownBoards(b, c.Backend.Memo(), 20_000)
			b.Run("hot", func(b *testing.B) { compareWithHealth(b, c, requests[:100]) })
			b.Run("cold", func(b *testing.B) { compareWithHealth(b, c, requests) })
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

func compareWithHealth(b *testing.B, c *client, requests [][]byte) {
	conn, err := net.Dial("tcp", strings.TrimPrefix(c.URL, "http://"))
	check(b, err)
	defer conn.Close()
	replies := bufio.NewReader(conn)
	var body bytes.Buffer
	timed := func(request []byte, want string) time.Duration {
		begun := time.Now()
		_, err := conn.Write(request)
		check(b, err)
		response, err := http.ReadResponse(replies, nil)
		check(b, err)
		defer response.Body.Close()
		body.Reset()
		if _, err = io.Copy(&body, response.Body); err != nil || !bytes.Contains(body.Bytes(), []byte(want)) {
			b.Fatalf("got %q and %v, want %s", body.Bytes(), err, want)
		}
		return time.Since(begun)
	}

	const turn = 100
	probe := []byte("GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
	var health, hits time.Duration
	sent := 0
	for b.Loop() {
		for range turn {
			health += timed(probe, "ok")
		}
		for range turn {
			hits += timed(requests[sent%len(requests)], `"source":"memo"`)
			sent++
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(sent)/health.Seconds(), "healthz/s")
	b.ReportMetric(float64(sent)/hits.Seconds(), "hits/s")
	b.ReportMetric(health.Seconds()/hits.Seconds(), "share")
}
