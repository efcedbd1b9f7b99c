package web

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"sync"
)

// spoolMemory is how much of a spool is kept in memory.
const spoolMemory = smallBody

// A spool is a pipe whose writer never waits, because all but its start lies
// in a temporary file. It has one writer, and any number of readers.
type spool struct {
	mu      sync.Mutex
	changed sync.Cond
	head    []byte
	tail    *os.File // nil until the head is full
	size    int64
	end     error
}

func newSpool() *spool {
	s := &spool{}
	s.changed.L = &s.mu
	return s
}

// fill copies r to its end, and finishes the spool.
func (s *spool) fill(r io.Reader) error {
	_, err := io.Copy(s, r)
	s.finish(err)
	return err
}

// finish gives readers their end, which is err unless that is nil.
func (s *spool) finish(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.end = cmp.Or(err, io.EOF)
	s.changed.Broadcast()
}

func (s *spool) Write(p []byte) (n int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.changed.Broadcast()
	if s.tail == nil && len(s.head)+len(p) <= spoolMemory {
		s.head = append(s.head, p...)
		s.size += int64(len(p))
		return len(p), nil
	}
	if s.tail == nil {
		s.tail, err = os.CreateTemp("", "fangems-spool-")
		if err != nil {
			return 0, fmt.Errorf("spool to the temporary folder: %w", err)
		}
		// Where an open file can lose its name, not even a crash leaves it behind.
		_ = os.Remove(s.tail.Name())
	}
	n, err = s.tail.Write(p)
	s.size += int64(n)
	if err != nil {
		return n, fmt.Errorf("spool to the temporary folder: %w", err)
	}
	return n, nil
}

// reader reads the spool from its start, and waits for what is yet to be written.
func (s *spool) reader() io.Reader { return &spoolReader{spool: s} }

type spoolReader struct {
	*spool
	offset int64
}

func (r *spoolReader) Read(p []byte) (n int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.offset == r.size && r.end == nil {
		r.changed.Wait()
	}
	switch inTail := r.offset - int64(len(r.head)); {
	case r.offset == r.size:
		return 0, r.end
	case inTail < 0:
		n = copy(p, r.head[r.offset:])
	default:
		n, err = r.tail.ReadAt(p[:min(int64(len(p)), r.size-r.offset)], inTail)
	}
	r.offset += int64(n)
	return n, err
}

// close is for when the writer has returned. A file that cannot be removed does no harm.
func (s *spool) close() {
	if s.tail != nil {
		_ = s.tail.Close()
		_ = os.Remove(s.tail.Name())
	}
}
