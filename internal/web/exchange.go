package web

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
)

// An exchange is one request and its reply. Each read and write has a deadline
// of its own, so a stream may last for hours and a stalled client may not.
type exchange struct {
	http.ResponseWriter
	request  *http.Request
	control  *http.ResponseController
	patience time.Duration
	status   int // 0 until the reply has begun
	spools   []*spool

	// A body may be read on another goroutine, and net/http ends the request's
	// context when a read fails, which can hide the cause.
	bodyRead  atomic.Bool
	bodyFault atomic.Pointer[problem]
}

func (x *exchange) WriteHeader(status int) {
	x.status = status
	x.ResponseWriter.WriteHeader(status)
}

func (x *exchange) Write(p []byte) (int, error) {
	if x.status == 0 {
		x.status = http.StatusOK
	}
	x.allowWrite()
	n, err := x.ResponseWriter.Write(p)
	if err != nil {
		return n, fmt.Errorf("%w: %w", errClientGone, err)
	}
	return n, nil
}

func (x *exchange) flush() error {
	x.allowWrite()
	if err := x.control.Flush(); err != nil {
		return fmt.Errorf("%w: %w", errClientGone, err)
	}
	return nil
}

func (x *exchange) allowWrite() {
	_ = x.control.SetWriteDeadline(time.Now().Add(x.patience)) // a broken connection fails the write too
}

func (x *exchange) setHeaderOrTrailer(name, value string) {
	if x.status != 0 {
		name = http.TrailerPrefix + name
	}
	x.Header().Set(name, value)
}

// newSpool returns a spool that lasts until the handler returns.
func (x *exchange) newSpool() *spool {
	s := new(spool)
	x.spools = append(x.spools, s)
	return s
}

func (x *exchange) closeSpools() {
	for _, s := range x.spools {
		s.close()
	}
}

func (x *exchange) replyJSON(status int, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	x.Header().Set("Content-Type", "application/json")
	x.Header().Set("Content-Length", strconv.Itoa(len(content)+1))
	x.WriteHeader(status)
	_, err = x.Write(append(content, '\n'))
	return err
}

// leastRate is how many bytes a second an upload must bring, so that a trickle cannot hold its place in a limiter.
const leastRate = 1 << 10

// A body reads a request within a limit. Its errors say what the client did wrong.
type body struct {
	x           *exchange
	limit, read int64
	end         error
	// credit is how long the server will yet wait. Waiting spends it, and bytes
	// earn it back at leastRate, up to the exchange's patience.
	credit time.Duration
}

// openBody refuses at once a body that declares itself too long. The type of
// the content is ignored: curl calls every upload a form.
func (x *exchange) openBody(limit int64) (*body, error) {
	if x.request.ContentLength > limit {
		return nil, tooLarge(limit)
	}
	return &body{x: x, limit: limit, credit: x.patience}, nil
}

func tooLarge(limit int64) *problem {
	return problemf(http.StatusRequestEntityTooLarge, "the body is larger than the limit of %s", humanize.IBytes(uint64(limit)))
}

func (b *body) Read(p []byte) (int, error) {
	// After the end, net/http watches the connection for a hang-up, and would take a deadline for one.
	if b.end != nil {
		return 0, b.end
	}
	start := time.Now()
	_ = b.x.control.SetReadDeadline(start.Add(b.credit)) // a broken connection fails the read too
	b.x.allowWrite()                                     // a client that is still sending need not read yet
	if b.x.request.Context().Err() != nil {
		b.end = errClientGone
		return 0, b.end
	}
	n, err := b.x.request.Body.Read(p)
	b.read += int64(n)
	b.credit = min(b.credit-time.Since(start)+time.Duration(n)*time.Second/leastRate, b.x.patience)
	switch {
	case b.read > b.limit:
		n, b.end = 0, tooLarge(b.limit)
	case errors.Is(err, io.EOF):
		_ = b.x.control.SetReadDeadline(time.Time{})
		b.x.bodyRead.Store(true)
		b.end = io.EOF
	case errors.Is(err, os.ErrDeadlineExceeded):
		b.end = problemf(http.StatusRequestTimeout, "the upload stalled: it fell %v behind the least rate of %s a second", b.x.patience, humanize.IBytes(leastRate))
	case err != nil:
		b.end = problemf(http.StatusBadRequest, "the upload broke off: %v", err)
	}
	if fault, ok := errors.AsType[*problem](b.end); ok {
		b.x.bodyFault.Store(fault)
	}
	return n, b.end
}
