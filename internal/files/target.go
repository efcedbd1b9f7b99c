package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/fangems/fangems/internal/files/atomicfile"
	"github.com/fangems/fangems/internal/hint"
)

// A Target is what -o names: a file that appears whole or not at all, or standard output.
type Target struct {
	io.Writer
	file *atomicfile.File // nil for standard output
}

// OpenTarget takes "" and "-" for standard output, and refuses a path that is
// one of the inputs. Defer Abort, and end with Commit.
func (c Console) OpenTarget(path string, inputs []string) (*Target, error) {
	if path == "" || path == "-" || path == "/dev/stdout" {
		return &Target{Writer: c.Stdout}, nil
	}
	if err := c.guardInputs(inputs).check(path); err != nil {
		return nil, err
	}
	file, err := atomicfile.Create(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: its folder must exist", err)
	}
	if err != nil {
		return nil, err
	}
	return &Target{Writer: file, file: file}, nil
}

// Commit puts the file in place.
func (t *Target) Commit() error {
	if t.file == nil {
		return nil
	}
	return t.file.Commit()
}

// Abort drops the file. It does nothing after Commit.
func (t *Target) Abort() {
	if t.file != nil {
		t.file.Abort()
	}
}

// An inputGuard knows the inputs under any of their names. It keeps them by
// size, so that thousands of outputs need not each be compared with all.
type inputGuard map[int64][]fs.FileInfo

func (c Console) guardInputs(inputs []string) inputGuard {
	guard := inputGuard{}
	for _, name := range inputs {
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
			guard[info.Size()] = append(guard[info.Size()], info)
		}
	}
	if info := regularFile(c.Stdin); info != nil && slices.Contains(inputs, stdinName) {
		guard[info.Size()] = append(guard[info.Size()], info)
	}
	return guard
}

func (g inputGuard) check(path string) error {
	info, err := os.Stat(path)
	if err == nil && slices.ContainsFunc(g[info.Size()], func(in fs.FileInfo) bool { return os.SameFile(in, info) }) {
		return hint.Usagef("the output %s is also an input, and would be overwritten", path)
	}
	return nil
}
