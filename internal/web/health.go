package web

import (
	"context"
	_ "embed"
	"io"
	"net/http"
	"time"

	"github.com/fangems/fangems/internal/batch"
)

const probeTimeout = 2 * time.Second

//go:embed openapi.json
var openAPIDocument string

func (s *Server) openAPI(x *exchange, _ *query) error {
	x.Header().Set("Content-Type", "application/json")
	_, err := io.WriteString(x, openAPIDocument)
	return err
}

func (s *Server) health(x *exchange, _ *query) error {
	x.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, err := io.WriteString(x, "ok\n")
	return err
}

// readiness needs no token, so it keeps the cause to the log.
func (s *Server) readiness(x *exchange, q *query) error {
	if err := s.ping(x.request.Context()); err != nil {
		s.logFailure("not ready", x.request, err)
		return s.unavailable(err)
	}
	return s.health(x, q)
}

func (s *Server) ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	return s.backend.Ping(ctx)
}

// settings tell a client what it may ask.
type settings struct {
	Mode              string  `json:"mode"`
	Version           string  `json:"version"`
	MaxMoves          int     `json:"max_moves"`
	TimeoutSeconds    float64 `json:"timeout_seconds"`
	MaxTimeoutSeconds float64 `json:"max_timeout_seconds"`
	MaxBody           int64   `json:"max_body"`
	MaxSearches       int     `json:"max_searches"`
}

func (s *Server) about(x *exchange, _ *query) error {
	return x.replyJSON(http.StatusOK, settings{
		Mode: s.backend.Mode(), Version: batch.ProgramVersion(),
		MaxMoves: s.config.Limits.MaxMoves, TimeoutSeconds: s.config.Limits.Timeout.Seconds(), MaxTimeoutSeconds: s.config.MaxTimeout.Seconds(),
		MaxBody: s.config.MaxBody, MaxSearches: s.config.MaxSearches,
	})
}
