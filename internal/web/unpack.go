package web

import (
	"context"
	"io"
	"runtime/debug"

	"golang.org/x/sync/semaphore"

	"github.com/fangems/fangems/internal/textfile"
)

// An unpackedBody is a body without its compression.
//
// Plain text and gzip stream. A few bytes of xz or zstd can ask for a window of
// 128 MiB, so the whole server unpacks one such body at a time. It goes from
// one spool to another, so that no slow client and no search holds up the next.
type unpackedBody struct {
	ctx    context.Context // io.Reader has no way to pass it
	turn   *semaphore.Weighted
	source forwarder
	text   io.Reader

	hasTurn bool
	spools  []*spool
}

// A forwarder is a reader that can be pointed elsewhere.
type forwarder struct{ io.Reader }

// unpack returns the text of a body. The caller closes it once nothing reads it.
func (s *Server) unpack(ctx context.Context, body io.Reader, limit int64) *unpackedBody {
	u := &unpackedBody{ctx: ctx, turn: s.unpacking, source: forwarder{body}}
	u.text = textfile.Unpack(&u.source, limit, u.takeTurn)
	return u
}

func (u *unpackedBody) takeTurn() error {
	if u.hasTurn {
		return nil
	}
	rest := u.newSpool()
	if err := rest.fill(u.source.Reader); err != nil {
		return err
	}
	u.source.Reader = cancellable{u.ctx, rest.reader()}
	err := u.turn.Acquire(u.ctx, 1)
	u.hasTurn = err == nil
	return err
}

func (u *unpackedBody) Read(p []byte) (int, error) {
	n, err := u.text.Read(p)
	if !u.hasTurn {
		return n, err
	}
	rest := u.newSpool()
	if err == nil {
		_ = rest.fill(cancellable{u.ctx, u.text}) // its reader gets the error
	} else {
		rest.finish(err)
	}
	u.text = rest.reader()
	u.hasTurn = false
	debug.FreeOSMemory() // the window, before the next body opens its own
	u.turn.Release(1)
	return n, nil
}

func (u *unpackedBody) newSpool() *spool {
	s := newSpool()
	u.spools = append(u.spools, s)
	return s
}

func (u *unpackedBody) close() {
	for _, s := range u.spools {
		s.close()
	}
}

// cancellable reads until its context ends.
type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(p)
}
