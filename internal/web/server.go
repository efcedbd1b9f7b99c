// Package web is the HTTP API and the web page, in front of a [Backend].
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/fangems/fangems/internal/solve"
)

// The default limits.
const (
	DefaultTimeout     = 30 * time.Second
	DefaultMaxTimeout  = 10 * time.Minute
	DefaultMaxBody     = 512 << 20
	DefaultMaxSearches = 16

	defaultPatience = 30 * time.Second
	defaultGrace    = 5 * time.Second
)

// Config holds a server's settings. Unless a field says otherwise, zero means its default.
type Config struct {
	Token     string   // "" means that none is needed
	Hosts     []string // names that Host may carry, besides localhost and addresses; "*" is any
	PublicURL *url.URL // where users reach the page, if a proxy or a container is in between

	// Limits apply where a request names none, and zero means no limit. No
	// board of /solve gets more than this Timeout.
	Limits      solve.Limits
	Strict      bool          // where a request does not say
	MaxTimeout  time.Duration // the most that a batch may ask for one board; 0 means no limit
	MaxBody     int64         // bytes, both before and after decompression
	MaxSearches int           // requests to /solve and /analyze at once, and likewise uploads of batches

	Patience time.Duration // with a client that does not read, or sends less than leastRate
	Grace    time.Duration // for the requests in progress at shutdown
	Logger   *slog.Logger
}

// A Server answers HTTP requests.
type Server struct {
	config  Config
	backend Backend
	guard   guard
	tickets ticketSigner
	mux     *http.ServeMux
	metrics *metrics

	throughput throughput
	memoStats  memoStats
	tallies    lastTally
	missing    missingCounts

	searches, uploads, replies limiter
	unpacking                  *semaphore.Weighted // held by one body with a wide window
}

// New makes a server. The backend must outlive [Server.Serve].
func New(backend Backend, config Config) *Server {
	config.MaxBody = cmp.Or(config.MaxBody, DefaultMaxBody)
	config.MaxSearches = cmp.Or(config.MaxSearches, DefaultMaxSearches)
	config.Patience = cmp.Or(config.Patience, defaultPatience)
	config.Grace = cmp.Or(config.Grace, defaultGrace)
	config.Logger = WithoutRepeats(cmp.Or(config.Logger, slog.New(slog.DiscardHandler)))
	if config.MaxTimeout > 0 {
		config.MaxTimeout = max(config.MaxTimeout, config.Limits.Timeout)
	}
	s := &Server{
		config: config, backend: backend, guard: newGuard(config), tickets: newTicketSigner(),
		searches:  newLimiter(config.MaxSearches, "search"),
		uploads:   newLimiter(config.MaxSearches, "upload a batch"),
		replies:   newLimiter(repliesPerSearch*config.MaxSearches, "download, list or replay"),
		unpacking: semaphore.NewWeighted(1),
	}
	s.metrics = newMetrics(s)
	s.mux = s.newMux()
	return s
}

// Serve answers requests until ctx ends, and closes the listener. Requests in
// progress then get some time to finish, after which they are told to stop.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	requests, stopRequests := context.WithCancelCause(context.WithoutCancel(ctx))
	defer stopRequests(nil)
	var work sync.WaitGroup // the sampler and every connection
	server := &http.Server{
		Handler:        http.HandlerFunc(s.dispatch),
		BaseContext:    func(net.Listener) context.Context { return requests },
		ReadTimeout:    s.config.Patience, // each read of a body moves it on
		IdleTimeout:    2 * time.Minute,
		MaxHeaderBytes: 32 << 10,
		ErrorLog:       slog.NewLogLogger(s.config.Logger.Handler(), slog.LevelWarn),
		ConnState: func(_ net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				work.Add(1)
			case http.StateClosed:
				work.Done()
			}
		},
	}
	work.Go(func() { s.sampleThroughput(requests) })
	failed := make(chan error, 1)
	work.Go(func() { failed <- server.Serve(listener) })

	var err error
	select {
	case <-ctx.Done():
	case err = <-failed:
		err = fmt.Errorf("serve HTTP: %w", err)
	}
	drain := func(limit time.Duration) {
		waiting, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
		defer cancel()
		_ = server.Shutdown(waiting) // a firmer step follows either way
	}
	drain(s.config.Grace)
	stopRequests(errShuttingDown)
	drain(time.Second)
	err = errors.Join(err, server.Close())
	work.Wait()
	return err
}
