package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/fangems/fangems/internal/hint"
)

// stdinName stands for standard input in answers and messages.
const stdinName = "stdin"

// A Source is one file to read, which is known to exist, or standard input.
type Source struct {
	Name  string
	Typed bool // a person types it at a terminal

	stdin   io.Reader // nil for a named file
	regular bool      // reading it never waits for another process
	size    int64     // 0 if unknown
}

// Find returns the source that an argument names, where "-" is standard input.
func (c Console) Find(arg string) (Source, error) {
	if arg != "-" {
		return findFile(arg)
	}
	s := Source{Name: stdinName, stdin: c.Stdin}
	if file, ok := c.Stdin.(*os.File); ok {
		s.Typed = term.IsTerminal(int(file.Fd()))
	}
	if info := regularFile(c.Stdin); info != nil {
		s.regular = true
		s.size = info.Size()
	}
	return s, nil
}

func findFile(path string) (Source, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Source{}, readError(path, err)
	}
	if !info.Mode().IsRegular() {
		return Source{Name: path}, nil
	}
	return Source{Name: path, regular: true, size: info.Size()}, nil
}

// CheckArguments fails if standard input is among them more than once.
func CheckArguments(args []string) error {
	if first := slices.Index(args, "-"); first >= 0 && slices.Contains(args[first+1:], "-") {
		return hint.Usagef("standard input (-) is named twice")
	}
	return nil
}

// findBoards turns FILE arguments into sources. A folder stands for the .in files in it.
func (c Console) findBoards(args []string) ([]Source, error) {
	if len(args) == 0 {
		args = []string{"-"}
	}
	if err := CheckArguments(args); err != nil {
		return nil, err
	}
	var sources []Source
	for _, arg := range args {
		paths, err := boardFiles(arg)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			s, err := c.Find(path)
			if err != nil {
				return nil, err
			}
			if err := s.probe(); err != nil {
				return nil, err
			}
			sources = append(sources, s)
		}
	}
	return sources, nil
}

// probe fails for a named file that is empty or cannot be read. It leaves a
// FIFO alone, which opening would use up.
func (s Source) probe() error {
	if s.stdin != nil || !s.regular {
		return nil
	}
	file, err := os.Open(s.Name)
	if err != nil {
		return readError(s.Name, err)
	}
	defer file.Close()
	if s.size > 0 {
		return nil
	}
	// Some file systems give a size of 0 to files that have contents.
	n, _ := file.Read(make([]byte, 1))
	if n == 0 {
		return fmt.Errorf("%s: no boards: the file is empty", s.Name)
	}
	return nil
}

func readError(path string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("read %s: %w", path, err)
}

// boardFiles returns path, or if that is a folder the .in files in and below it.
func boardFiles(path string) ([]string, error) {
	if path == "-" || !IsFolder(path) {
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
		case !entry.IsDir() && NamesBoards(name):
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

// NamesBoards reports whether a file's name ends in .in, before any extension of compression.
func NamesBoards(name string) bool {
	return strings.EqualFold(filepath.Ext(trimCompression(name)), ".in")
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

// IsFolder reports whether path is a folder that exists.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// regularFile describes standard input if it comes from a file, and is otherwise nil.
func regularFile(stdin io.Reader) fs.FileInfo {
	file, ok := stdin.(*os.File)
	if !ok {
		return nil
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return info
}
