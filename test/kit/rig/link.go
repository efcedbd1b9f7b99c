//go:build linux

package rig

import (
	"bytes"
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/stream"
	"github.com/Shopify/toxiproxy/v2/toxics"
	"github.com/rs/zerolog"

	"github.com/fangems/fangems/test/kit/testserver"
)

// A Link is a proxy in front of a server, which can be cut, silenced or slowed.
type Link struct {
	URL string // the server's, by way of the link

	proxy    *toxiproxy.Proxy
	requests *condition
	replies  *condition
}

// NewLink opens a link to the server at a URL. The caller ends it with [Link.Cut].
func NewLink(serverURL string) (*Link, error) {
	u, err := url.Parse(serverURL)
	if err != nil {
		return nil, err
	}
	addr, err := testserver.FreeAddr()
	if err != nil {
		return nil, err
	}
	api := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	l := &Link{proxy: toxiproxy.NewProxy(api, u.Scheme, addr, u.Host)}
	u.Host = addr
	l.URL = u.String()
	l.requests, err = addCondition(l.proxy, "upstream")
	if err != nil {
		return nil, err
	}
	l.replies, err = addCondition(l.proxy, "downstream")
	if err != nil {
		return nil, err
	}
	return l, l.listen()
}

// listen waits for its port if it must. A child that this process has forked, and
// that is about to run its program, still holds every socket that was open then.
func (l *Link) listen() error {
	deadline := time.Now().Add(10 * time.Second)
	for {
		err := l.proxy.Start()
		if !errors.Is(err, syscall.EADDRINUSE) || time.Now().After(deadline) {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// Cut closes every connection, and refuses new ones.
func (l *Link) Cut() { l.proxy.Stop() }

// Redirect closes every connection, and leads new ones to another server.
func (l *Link) Redirect(addr string) error {
	l.Cut()
	l.proxy.Upstream = addr
	return l.listen()
}

// Silence loses all data without a word, as a dead router does. A connection
// that has lost data stays open and silent for good.
func (l *Link) Silence() {
	l.requests.silent.Store(true)
	l.replies.silent.Store(true)
}

// Delay holds every reply back for so long.
func (l *Link) Delay(d time.Duration) { l.replies.delay.Store(int64(d)) }

// Garble reverses these bytes wherever they occur in a reply. nil ends it.
func (l *Link) Garble(text []byte) { l.replies.garbled.Store(&text) }

// Mend undoes [Link.Cut] and [Link.Silence].
func (l *Link) Mend() error {
	l.requests.silent.Store(false)
	l.replies.silent.Store(false)
	if l.proxy.Enabled {
		return nil
	}
	return l.listen()
}

// A condition is a toxic that changes while data flows. The stock ones have to be
// swapped in and out of live connections, which toxiproxy does with data races.
type condition struct {
	delay   atomic.Int64
	silent  atomic.Bool
	garbled atomic.Pointer[[]byte]
}

func addCondition(proxy *toxiproxy.Proxy, direction string) (*condition, error) {
	toxics.Register("condition", new(condition))
	toxic, err := proxy.Toxics.AddToxicJson(strings.NewReader(`{"type": "condition", "stream": "` + direction + `"}`))
	if err != nil {
		return nil, err
	}
	return toxic.Toxic.(*condition), nil
}

// GetBufferSize lets the delays of chunks overlap, as they do on a wire.
func (c *condition) GetBufferSize() int { return 1024 }

// Pipe carries one direction of one connection.
func (c *condition) Pipe(stub *toxics.ToxicStub) {
	defer stub.Close()
	silent := false
	for chunk := range stub.Input {
		silent = silent || c.silent.Load()
		if !silent {
			time.Sleep(time.Duration(c.delay.Load()) - time.Since(chunk.Timestamp))
			stub.Output <- c.garble(chunk)
		}
	}
}

func (c *condition) garble(chunk *stream.StreamChunk) *stream.StreamChunk {
	if text := c.garbled.Load(); text != nil {
		reversed := slices.Clone(*text)
		slices.Reverse(reversed)
		chunk.Data = bytes.ReplaceAll(chunk.Data, *text, reversed)
	}
	return chunk
}
