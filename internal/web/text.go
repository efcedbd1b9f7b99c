package web

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net/http"
	"runtime/debug"

	"github.com/fangems/fangems/internal/textfile"
)

// openText returns a request's body without its compression, within a limit on
// both. It lasts until the handler returns.
func (s *Server) openText(x *exchange, limit int64) (io.Reader, error) {
	upload, err := x.openBody(limit)
	if err != nil {
		return nil, err
	}
	text, method := sniff(upload)
	switch method {
	case "":
		return text, nil
	case "gzip":
		text = textfile.Unpack(text, limit)
	default:
		if text, err = s.unpackAlone(x, text, limit); err != nil {
			return nil, err
		}
	}
	// The reader of boards would undo another layer, outside these limits.
	if text, method = sniff(text); method != "" {
		return nil, problemf(http.StatusBadRequest, "the body is compressed twice: unpack it, or compress it only once")
	}
	return text, nil
}

// sniff names a stream's compression, if it has any, and returns the whole stream.
func sniff(r io.Reader) (whole io.Reader, method string) {
	const headBytes = 16
	buffered := bufio.NewReaderSize(r, headBytes)
	head, err := buffered.Peek(headBytes)
	if err != nil {
		return io.MultiReader(bytes.NewReader(head), failedReader{err}), textfile.Compression(head)
	}
	return buffered, textfile.Compression(head)
}

// unpackAlone is for xz and its like, of which a few bytes can ask for a window
// of 128 MiB. The whole server unpacks one such body at a time. It goes from
// one spool to another, so that no slow client and no search holds up the next.
func (s *Server) unpackAlone(x *exchange, body io.Reader, limit int64) (io.Reader, error) {
	ctx := x.request.Context()
	packed := x.newSpool()
	if _, err := io.Copy(packed, body); err != nil {
		return nil, err
	}
	if err := s.unpacking.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.unpacking.Release(1)
	defer debug.FreeOSMemory() // the window, before the next body opens its own

	text := x.newSpool()
	_, err := io.Copy(text, cancellable{ctx, textfile.Unpack(packed.reader(), limit)})
	if err != nil {
		// A fault in the content is left to the reader of boards, which names its line.
		return io.MultiReader(text.reader(), failedReader{err}), ctx.Err()
	}
	return text.reader(), nil
}

// A failedReader gives only its error.
type failedReader struct{ err error }

func (f failedReader) Read([]byte) (int, error) { return 0, f.err }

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
