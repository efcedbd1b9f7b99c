package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/fangems/fangems/internal/files/atomicfile"
)

// A Target is what -o names: a file that appears whole or not at all, or standard output.
type Target struct {
	io.Writer
	file       *atomicfile.File // nil for standard output
	compressor io.WriteCloser   // nil for a plain file
}

// OpenTarget takes "" and "-" for standard output. It compresses a file whose
// name ends in .gz or .zst, and refuses one that is an input or a store. Defer
// Abort, and end with Commit.
func (c Console) OpenTarget(path string, inputs []string) (*Target, error) {
	if path == "" || path == "-" || path == "/dev/stdout" {
		if err := c.checkStdout(inputs); err != nil {
			return nil, err
		}
		return &Target{Writer: c.Stdout}, nil
	}
	if err := c.checkOutputs([]string{path}, inputs); err != nil {
		return nil, err
	}
	return createTarget(path)
}

// checkCompression refuses a name that promises what [createTarget] cannot write.
func checkCompression(path string) error {
	if ending := lastEnding(path); ending == ".bz2" || ending == ".xz" || ending == ".zip" {
		return Usagef("the output %s cannot be compressed as %s: end it in .gz or .zst", path, ending)
	}
	return nil
}

func createTarget(path string) (*Target, error) {
	file, err := atomicfile.Create(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: its folder must exist", err)
	}
	if err != nil {
		return nil, err
	}
	var compressor io.WriteCloser
	switch lastEnding(path) {
	case ".gz":
		compressor = gzip.NewWriter(file)
	case ".zst":
		// With no goroutines of its own, it need not be closed after Abort.
		compressor, _ = zstd.NewWriter(file, zstd.WithEncoderConcurrency(1)) // only an invalid option fails
	default:
		return &Target{Writer: file, file: file}, nil
	}
	return &Target{Writer: compressor, file: file, compressor: compressor}, nil
}

// Commit puts the file in place.
func (t *Target) Commit() error {
	if t.compressor != nil {
		if err := t.compressor.Close(); err != nil {
			return err
		}
	}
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
