package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/db"
	"github.com/fangems/fangems/internal/db/pgdb"
)

const (
	// statusClientGone is nginx's status for a client that hung up. Only the metrics see it.
	statusClientGone = 499
	discardFor       = 2 * time.Second
)

var (
	errClientGone   = errors.New("the client hung up")
	errShuttingDown = errors.New("the server is shutting down")
)

// A problem is an error as a client sees it.
type problem struct {
	status  int
	Message string `json:"error"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Case    int    `json:"case,omitempty"`
	Missing int    `json:"missing,omitempty"` // boards that a count promised
	Outage  string `json:"outage,omitempty"`  // with a 503: what is missing, in a word that programs can rely on
}

func outagef(outage, format string, args ...any) *problem {
	p := problemf(http.StatusServiceUnavailable, format, args...)
	p.Outage = outage
	return p
}

func (p *problem) Error() string { return p.Message }

func problemf(status int, format string, args ...any) *problem {
	return &problem{status: status, Message: fmt.Sprintf(format, args...)}
}

// explain maps every kind of error to its status. What it does not know goes
// to the log, and the client hears only that it is there.
func (s *Server) explain(x *exchange, err error) *problem {
	r := x.request
	known, isProblem := errors.AsType[*problem](err)
	input, badInput := errors.AsType[*corpus.InputError](err)
	switch {
	case errors.Is(context.Cause(r.Context()), errShuttingDown):
		return outagef("server", "%v", errShuttingDown)
	case isProblem:
		return known
	case x.bodyFault.Load() != nil:
		return x.bodyFault.Load()
	case r.Context().Err() != nil, errors.Is(err, errClientGone):
		return problemf(statusClientGone, "%v", errClientGone)
	case errors.Is(err, corpus.ErrTooLarge):
		return problemf(http.StatusRequestEntityTooLarge, "%v", err)
	case badInput:
		return &problem{status: http.StatusBadRequest, Message: input.Error(), Line: input.Line}
	case errors.Is(err, batch.ErrNotFound):
		return problemf(http.StatusNotFound, "there is no batch %.40q", r.PathValue("id"))
	case errors.Is(err, batch.ErrAmbiguous):
		return problemf(http.StatusConflict, "%v", err)
	case errors.Is(err, batch.ErrLoading):
		return problemf(http.StatusConflict, "the batch's input has not been loaded whole")
	case errors.Is(err, batch.ErrNoWorkers):
		return outagef("no-workers", "a board needs a search, and %v", err)
	case errors.Is(err, batch.ErrWorkersStalled):
		return outagef("workers-stalled", "a board needs a search, and %v", err)
	}
	s.logFailure("request failed", r, err)
	if errors.Is(err, pgdb.ErrReadOnly) || errors.Is(err, pgdb.ErrSchema) {
		return s.unavailable(err)
	}
	if err := s.ping(context.WithoutCancel(r.Context())); err != nil {
		return s.unavailable(err)
	}
	return problemf(http.StatusInternalServerError, "the server failed; its log has the cause")
}

// unavailable names the service, and keeps addresses and other details to the log.
func (s *Server) unavailable(cause error) *problem {
	const unreachable = "the server cannot reach %s; its log has the cause"
	server, named := errors.AsType[*db.ServerError](cause)
	switch {
	case errors.Is(cause, pgdb.ErrReadOnly):
		return outagef("postgres-read-only", "%v, so no board can be searched and no batch changed", pgdb.ErrReadOnly)
	case errors.Is(cause, pgdb.ErrSchema):
		return outagef("postgres-schema", "Postgres lacks the schema that this server needs: run `fangems migrate`, which also tells if the server is too old")
	case named && server.Service == "Redis":
		return outagef("redis", unreachable, "its queue, Redis")
	case s.backend.Mode() == "cluster":
		return outagef("postgres", unreachable, "its database, Postgres")
	}
	return outagef("sqlite", unreachable, "its database")
}

func (s *Server) logFailure(message string, r *http.Request, err error) {
	s.config.Logger.Error(message, "route", r.Pattern, "error", err)
}

// fail replies with a problem. If the reply has begun it is too late for a
// status, and fail reports that the connection must be cut instead, so that no
// client takes a part for the whole.
func (x *exchange) fail(p *problem) (cut bool) {
	h := x.Header()
	if x.status != 0 {
		if h.Get("Content-Type") == jsonLinesType {
			_ = json.NewEncoder(x).Encode(p) // the cut says the same to a client that misses this
		}
		_ = x.flush()
		x.status = p.status
		return true
	}
	h.Del("Content-Disposition")
	switch p.status {
	case http.StatusUnauthorized:
		h.Set("WWW-Authenticate", `Bearer realm="fangems"`)
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		h.Set("Retry-After", "1")
	}
	if x.request.ContentLength == 0 || x.bodyRead.Load() {
		_ = x.replyJSON(p.status, p) // nobody is left to tell
	} else {
		x.refuseUpload(p)
	}
	return false
}

// refuseUpload replies without waiting for the rest of the body. It then
// discards the body for a moment, since closing on a client that reads nothing
// until it has sent everything would show it a broken pipe and not the reason.
func (x *exchange) refuseUpload(p *problem) {
	x.Header().Set("Connection", "close")
	// A connection that fails one of these steps fails the rest, and nobody is left to tell.
	_ = x.control.EnableFullDuplex()
	_ = x.replyJSON(p.status, p)
	_ = x.flush()
	_ = x.control.SetReadDeadline(time.Now().Add(discardFor))
	_, _ = io.Copy(io.Discard, x.request.Body)
}
