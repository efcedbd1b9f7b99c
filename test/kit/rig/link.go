//go:build linux

package rig

import (
	"bytes"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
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
	requests *weather
	replies  *weather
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
	if l.requests, err = addWeather(l.proxy, "upstream"); err != nil {
		return nil, err
	}
	if l.replies, err = addWeather(l.proxy, "downstream"); err != nil {
		return nil, err
	}
	return l, l.proxy.Start()
}

// Cut closes every connection, and refuses new ones.
func (l *Link) Cut() { l.proxy.Stop() }

// Silence loses all data without a word, as a dead router does. A connection
// that has lost data stays open and mute for good.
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
	return l.proxy.Start()
}

// weather is a toxic that changes while data flows. The stock ones have to be
// swapped in and out of live connections, which toxiproxy does with data races.
type weather struct {
	delay   atomic.Int64
	silent  atomic.Bool
	garbled atomic.Pointer[[]byte]
}

func addWeather(proxy *toxiproxy.Proxy, direction string) (*weather, error) {
	toxics.Register("weather", new(weather))
	toxic, err := proxy.Toxics.AddToxicJson(strings.NewReader(`{"type": "weather", "stream": "` + direction + `"}`))
	if err != nil {
		return nil, err
	}
	return toxic.Toxic.(*weather), nil
}

// GetBufferSize lets the delays of chunks overlap, as they do on a wire.
func (w *weather) GetBufferSize() int { return 1024 }

// Pipe carries one direction of one connection.
func (w *weather) Pipe(stub *toxics.ToxicStub) {
	defer stub.Close()
	mute := false
	for chunk := range stub.Input {
		if mute = mute || w.silent.Load(); !mute {
			time.Sleep(time.Duration(w.delay.Load()) - time.Since(chunk.Timestamp))
			stub.Output <- w.garble(chunk)
		}
	}
}

func (w *weather) garble(chunk *stream.StreamChunk) *stream.StreamChunk {
	if text := w.garbled.Load(); text != nil {
		reversed := slices.Clone(*text)
		slices.Reverse(reversed)
		chunk.Data = bytes.ReplaceAll(chunk.Data, *text, reversed)
	}
	return chunk
}
