package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/term"
)

// stdinName stands for standard input in answers and messages.
const stdinName = "stdin"

// A source is one input that is known to exist.
type source struct {
	name      string
	stdin     bool
	terminal  bool
	regular   bool  // reading it never waits for another process
	size      int64 // 0 if unknown
	sizeAfter int64 // of all the sources that follow
}

// findSources turns FILE arguments into sources. A folder stands for the .in files in it.
func findSources(a *app, args []string) ([]source, error) {
	if len(args) == 0 {
		args = []string{"-"}
	}
	var sources []source
	for i, arg := range args {
		if arg == "-" {
			if slices.Contains(args[:i], "-") {
				return nil, usagef("standard input (-) is named twice")
			}
			sources = append(sources, stdinSource(a.stdin))
			continue
		}
		paths, err := boardFiles(arg)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			s, err := fileSource(path)
			if err != nil {
				return nil, err
			}
			sources = append(sources, s)
		}
	}
	for i := len(sources) - 1; i > 0; i-- {
		sources[i-1].sizeAfter = sources[i].sizeAfter + sources[i].size
	}
	return sources, nil
}

func stdinSource(stdin io.Reader) source {
	s := source{name: stdinName, stdin: true, terminal: onTerminal(stdin)}
	if info := describe(stdin); info != nil && info.Mode().IsRegular() {
		s.regular, s.size = true, info.Size()
	}
	return s
}

func fileSource(path string) (source, error) {
	info, err := os.Stat(path)
	if err != nil {
		return source{}, readError(path, err)
	}
	s := source{name: path, regular: info.Mode().IsRegular()}
	if !s.regular {
		return s, nil // opening a FIFO would use it up
	}
	file, err := os.Open(path)
	if err != nil {
		return source{}, readError(path, err)
	}
	defer file.Close()
	if s.size = info.Size(); s.size == 0 {
		if n, _ := file.Read(make([]byte, 1)); n == 0 {
			return source{}, fmt.Errorf("%s: no boards: the file is empty", path)
		}
	}
	return s, nil
}

func readError(path string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("read %s: %w", path, err)
}

// boardFiles returns path, or if that is a folder the .in files in and below it.
func boardFiles(path string) ([]string, error) {
	if !isFolder(path) {
		return []string{path}, nil
	}
	var paths []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return readError(filepath.Join(path, name), err)
		case name != "." && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && strings.EqualFold(filepath.Ext(trimCompression(name)), ".in"):
			paths = append(paths, filepath.Join(path, name))
		}
		return nil
	})
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("read %s: the folder holds no .in file", path)
	}
	slices.SortFunc(paths, naturalOrder)
	return paths, err
}

// naturalOrder puts 2.in before 10.in.
func naturalOrder(a, b string) int {
	digits := func(s string) int { return len(s) - len(strings.TrimLeft(s, "0123456789")) }
	for x, y := a, b; x != "" && y != ""; {
		m, n := digits(x), digits(y)
		if m == 0 || n == 0 {
			m, n = 1, 1
		}
		pad := strings.Repeat("0", max(m, n))
		if order := strings.Compare(pad[m:]+x[:m], pad[n:]+y[:n]); order != 0 {
			return order
		}
		x, y = x[m:], y[n:]
	}
	return strings.Compare(a, b)
}

func trimCompression(name string) string { return trimExtension(name, ".gz", ".zst", ".bz2", ".xz") }

func trimExtension(name string, extensions ...string) string {
	if ext := filepath.Ext(name); slices.Contains(extensions, strings.ToLower(ext)) {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// describe returns nil unless a standard stream is a file of the system.
func describe[Stream any](stream Stream) fs.FileInfo {
	file, _ := any(stream).(*os.File)
	info, _ := file.Stat() // a nil file has none
	return info
}

func onTerminal[Stream any](stream Stream) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func isPipe(w io.Writer) bool {
	info := describe(w)
	return info != nil && info.Mode()&fs.ModeNamedPipe != 0
}

func endOfInputKey() string {
	if runtime.GOOS == "windows" {
		return "Ctrl-Z and Enter"
	}
	return "Ctrl-D"
}

// A stream is an open source. It counts its bytes, and stops waiting for
// another process when its context ends.
type stream struct {
	ctx    context.Context //nolint:containedctx // io.Reader has no way to pass it
	reader io.Reader
	file   *os.File // nil for standard input, which stays open
	buffer []byte   // nil if reading never waits
	bytes  int64
}

func (s source) open(ctx context.Context, stdin io.Reader) (*stream, error) {
	st := &stream{ctx: ctx, reader: stdin}
	if !s.regular {
		st.buffer = make([]byte, 64<<10)
	}
	if s.stdin {
		return st, nil
	}
	file, err := interruptibly(ctx, func() (*os.File, error) { return os.Open(s.name) })
	if err != nil {
		return nil, readError(s.name, err)
	}
	st.reader, st.file = file, file
	return st, nil
}

func (s *stream) Read(p []byte) (n int, err error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	if s.buffer == nil {
		n, err = s.reader.Read(p)
	} else {
		// An abandoned read may still write, so it must not have the caller's buffer.
		own := s.buffer[:min(len(p), len(s.buffer))]
		n, err = interruptibly(s.ctx, func() (int, error) { return s.reader.Read(own) })
		copy(p, own[:n])
	}
	s.bytes += int64(n)
	return n, err
}

func (s *stream) close() {
	if s.file != nil {
		_ = s.file.Close() // it was only read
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
