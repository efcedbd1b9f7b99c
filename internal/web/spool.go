package web

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

// A spool is a pipe whose writer never waits, because what has not been read
// lies in a temporary file. Many clients send their whole request before they
// read any of the reply. If unread answers could stop the upload, such a
// client and the server would wait for each other for ever.
type spool struct {
	file *os.File
	read int64

	mu      sync.Mutex
	changed sync.Cond
	written int64
	end     error
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "fangems-upload-")
	if err != nil {
		return nil, fmt.Errorf("spool the upload: %w", err)
	}
	// Where an open file can lose its name, not even a crash leaves it behind.
	_ = os.Remove(file.Name())
	s := &spool{file: file}
	s.changed.L = &s.mu
	return s, nil
}

// fill copies r to its end. It returns nil or the error that the reader will get.
func (s *spool) fill(r io.Reader) error {
	_, err := io.Copy(s, r)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.end = cmp.Or(err, io.EOF)
	s.changed.Broadcast()
	return err
}

func (s *spool) Write(p []byte) (int, error) {
	n, err := s.file.Write(p)
	if err != nil {
		err = fmt.Errorf("spool the upload: %w", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.written += int64(n)
	s.changed.Broadcast()
	return n, err
}

func (s *spool) Read(p []byte) (int, error) {
	s.mu.Lock()
	for s.read == s.written && s.end == nil {
		s.changed.Wait()
	}
	unread, end := s.written-s.read, s.end
	s.mu.Unlock()
	if unread == 0 {
		return 0, end
	}
	n, err := s.file.ReadAt(p[:min(int64(len(p)), unread)], s.read)
	s.read += int64(n)
	return n, err
}

func (s *spool) Close() error {
	err := s.file.Close()
	if removal := os.Remove(s.file.Name()); !errors.Is(removal, os.ErrNotExist) {
		err = errors.Join(err, removal)
	}
	return err
}
