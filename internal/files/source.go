package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/term"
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
		return Usagef("standard input (-) is named twice")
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
		paths, err := inFiles(arg)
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

// regularFile describes a standard stream if it is a file, and is otherwise nil.
func regularFile(stream io.Reader) fs.FileInfo {
	file, ok := stream.(*os.File)
	if !ok {
		return nil
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return info
}
