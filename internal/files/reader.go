package files

import (
	"context"
	"io"
	"os"
	"runtime"
)

// A Reader is an open source. It counts its bytes, and stops waiting for
// another process when its context ends.
type Reader struct {
	ctx    context.Context //nolint:containedctx // io.Reader has no way to pass it
	from   io.Reader
	file   *os.File // nil for standard input, which stays open
	buffer []byte   // nil if reading never waits
	bytes  int64
}

// Open starts reading. For a FIFO it waits for a writer, until ctx ends.
func (s Source) Open(ctx context.Context) (*Reader, error) {
	r := &Reader{ctx: ctx, from: s.stdin}
	if !s.regular {
		r.buffer = make([]byte, 64<<10)
	}
	if s.stdin != nil {
		return r, nil
	}
	file, err := interruptibly(ctx, func() (*os.File, error) { return os.Open(s.Name) })
	if err != nil {
		return nil, readError(s.Name, err)
	}
	r.from = file
	r.file = file
	return r, nil
}

func (r *Reader) Read(p []byte) (n int, err error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	if r.buffer == nil {
		n, err = r.from.Read(p)
	} else {
		// An abandoned read may still write, so it must not have the caller's buffer.
		own := r.buffer[:min(len(p), len(r.buffer))]
		n, err = interruptibly(r.ctx, func() (int, error) { return r.from.Read(own) })
		copy(p, own[:n])
	}
	r.bytes += int64(n)
	return n, err
}

// Close leaves standard input open.
func (r *Reader) Close() {
	if r.file != nil {
		_ = r.file.Close() // it was only read
	}
}

// interruptibly waits for a system call until ctx ends. No portable call stops
// a read of standard input, so one that is still blocked then is left to end
// with the process.
func interruptibly[T int | *os.File](ctx context.Context, call func() (T, error)) (T, error) {
	var (
		value, none T
		err         error
	)
	done := make(chan struct{})
	go func() {
		defer close(done)
		value, err = call()
	}()
	select {
	case <-done:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// TypingHint tells a person at the terminal what is being read, and how to end it.
func TypingHint(what string) string {
	key := "Ctrl-D"
	if runtime.GOOS == "windows" {
		key = "Ctrl-Z and Enter"
	}
	return "reading " + what + " from the terminal; end them with " + key
}
