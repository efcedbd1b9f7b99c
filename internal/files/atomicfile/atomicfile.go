// Package atomicfile writes files that appear whole or not at all.
//
// Libraries such as renameio write under a temporary name, which a killed
// process leaves behind, and docs/files.md promises that on Linux none is left.
// They would also replace a FIFO or a device, and renameio lacks Windows.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// A File takes the place of its path at Commit, and until then an older file
// stays as it was. On Linux it has no name before that, so even a process that
// is killed leaves nothing behind. Elsewhere it has a hidden name in the same folder.
//
// A path that cannot be replaced, such as a device or a FIFO, is written directly.
type File struct {
	file      *os.File
	path      string // as given, for errors
	target    string // after symbolic links; "" when writing directly
	temporary string // "" while the file has no name
}

// Create fails at once if path could not be written in the end.
func Create(path string) (*File, error) {
	f := &File{path: path}
	if err := f.open(); err != nil {
		f.Abort()
		return nil, f.wrap(err)
	}
	return f, nil
}

func (f *File) open() error {
	old, err := os.Stat(f.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	target, descriptor := follow(f.path)
	if old != nil || descriptor {
		f.file, err = os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil || descriptor || !old.Mode().IsRegular() {
			return err
		}
		// A regular file was opened only to prove that it is not write-protected.
		if err := f.file.Close(); err != nil {
			return err
		}
	}
	if _, name := filepath.Split(target); name == "" {
		return syscall.EISDIR
	}
	f.target = target
	f.file, f.temporary, err = createIn(folder(target), 0o666)
	if err == nil && old != nil {
		copyRights(f.file, old)
	}
	return err
}

// copyRights lets nobody read a file who could not read the one that it replaces.
func copyRights(file *os.File, old fs.FileInfo) {
	mode := old.Mode().Perm()
	if !copyOwner(file, old) {
		others := mode & 0o007
		mode = mode&^0o070 | others<<3 // to the old file, this group's members were others
	}
	_ = file.Chmod(mode) // some file systems have no modes
}

// follow resolves the links that path ends in, even if the last points at
// nothing yet. It reports whether they lead to an open descriptor, as /dev/stdout does.
func follow(path string) (target string, descriptor bool) {
	for range 255 {
		if strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/") {
			return path, true
		}
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(link) {
			dir, _ := filepath.Split(path)
			link = dir + link
		}
		path = link
	}
	return path, false
}

// folder does not clean the path, which would be wrong for ".." after a link.
func folder(path string) string {
	if dir, _ := filepath.Split(path); dir != "" {
		return dir
	}
	return "."
}

func temporaryName(dir string) string {
	return dir + string(filepath.Separator) + ".fangems-" + rand.Text()[:12] + ".tmp"
}

// tryUnnamed is replaced by the test of what other systems do.
var tryUnnamed = createUnnamed

func createIn(dir string, mode fs.FileMode) (file *os.File, name string, err error) {
	if file, err := tryUnnamed(dir, mode); err == nil {
		return file, "", nil
	}
	name = temporaryName(dir)
	file, err = os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, "", err
	}
	return file, name, nil
}

// Scratch returns a private file in dir that is never committed, to be read
// back with ReadAt and ended with Abort.
func Scratch(dir string) (*File, error) {
	f := &File{path: dir}
	var err error
	f.file, f.temporary, err = createIn(dir, 0o600)
	if err != nil {
		return nil, f.wrap(err)
	}
	if f.temporary != "" {
		_ = os.Remove(f.temporary) // Windows refuses while it is open, and there Abort removes it
	}
	return f, nil
}

func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, f.wrap(err)
}

// ReadAt reads back what was written.
func (f *File) ReadAt(p []byte, offset int64) (int, error) { return f.file.ReadAt(p, offset) }

// Commit puts the file in place, or else aborts it.
func (f *File) Commit() error {
	defer f.Abort()
	if f.target == "" {
		return f.wrap(f.file.Close())
	}
	if err := f.file.Sync(); err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return f.wrap(err)
	}
	if f.temporary == "" {
		// A link cannot replace a file. If one is there, link to a temporary name and rename that.
		if err := link(f.file, f.target); !errors.Is(err, fs.ErrExist) {
			return f.wrap(err)
		}
		f.temporary = temporaryName(folder(f.target))
		if err := link(f.file, f.temporary); err != nil {
			return f.wrap(err)
		}
	}
	if err := f.file.Close(); err != nil {
		return f.wrap(err)
	}
	if err := os.Rename(f.temporary, f.target); err != nil {
		return f.wrap(err)
	}
	f.temporary = ""
	return nil
}

// Abort drops what was written. It does nothing after Commit, so it can be deferred.
func (f *File) Abort() {
	_ = f.file.Close() // its contents no longer matter
	if f.temporary != "" {
		_ = os.Remove(f.temporary) // nothing more can be done
		f.temporary = ""
	}
}

// wrap names the path that the user gave, and not the temporary one.
func (f *File) wrap(err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: "write", Path: f.path, Err: err}
}
