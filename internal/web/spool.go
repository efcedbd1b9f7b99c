package web

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// spoolMemory is how much of a spool is kept in memory.
const spoolMemory = 256 << 10

// A spool is a buffer of which all but the start lies in a temporary file. The zero spool is empty.
type spool struct {
	head []byte
	tail *os.File // nil until the head is full
	size int64
}

func (s *spool) Write(p []byte) (n int, err error) {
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

// reader reads what has been written so far, from the start.
func (s *spool) reader() io.Reader {
	if s.tail == nil {
		return bytes.NewReader(s.head)
	}
	return io.MultiReader(bytes.NewReader(s.head), io.NewSectionReader(s.tail, 0, s.size-int64(len(s.head))))
}

// close drops the errors, since a file that cannot be removed does no harm.
func (s *spool) close() {
	if s.tail != nil {
		_ = s.tail.Close()
		_ = os.Remove(s.tail.Name())
	}
}
