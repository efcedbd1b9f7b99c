package files

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files/atomicfile"
)

// An outputFolder is --out-dir. Only the end of the run tells whether an input
// lacks a board, so the answers wait in one scratch file until then.
type outputFolder struct {
	options corpus.WriteOptions
	parts   []outputPart // one for each input
	scratch *atomicfile.File
	written countingWriter // to the scratch file
	current int            // the input that writer serves
	writer  *corpus.Writer // nil between inputs
}

type outputPart struct {
	path        string
	start, size int64 // in the scratch file
	unanswered  int
}

func (c Console) openFolder(inputs []string, options OutputOptions) (*outputFolder, error) {
	names, err := outputNames(inputs, options)
	if err != nil {
		return nil, err
	}
	f := &outputFolder{options: options.WriteOptions, parts: make([]outputPart, len(names))}
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(options.Folder, name)
		f.parts[i].path = paths[i]
	}
	if err := c.checkOutputs(paths, inputs); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(options.Folder, 0o777); err != nil {
		return nil, fmt.Errorf("make --out-dir: %w", err)
	}
	f.scratch, err = atomicfile.Scratch(options.Folder)
	if err != nil {
		return nil, err
	}
	f.written.to = f.scratch
	return f, nil
}

// A countingWriter knows how many bytes have gone through it.
type countingWriter struct {
	to    io.Writer
	bytes int64
}

func (w *countingWriter) Write(p []byte) (int, error) {
	n, err := w.to.Write(p)
	w.bytes += int64(n)
	return n, err
}

func (f *outputFolder) Write(a corpus.Answer) (err error) {
	if f.writer == nil || a.Input != f.current {
		if a.Input < f.current || a.Input >= len(f.parts) {
			return fmt.Errorf("write answers: case %d of %s is out of order", a.Number, a.File)
		}
		if err := f.endPart(); err != nil {
			return err
		}
		f.current = a.Input
		f.parts[a.Input].start = f.written.bytes
		f.writer, err = corpus.NewWriter(&f.written, f.options)
		if err != nil {
			return err
		}
	}
	if !a.Status.Answered() {
		f.parts[a.Input].unanswered++
	}
	return f.writer.Write(a)
}

func (f *outputFolder) endPart() error {
	if f.writer == nil {
		return nil
	}
	err := f.writer.Flush()
	f.writer = nil
	f.parts[f.current].size = f.written.bytes - f.parts[f.current].start
	return err
}

// Flush does nothing, since nobody can read the answers before commit.
func (f *outputFolder) Flush() error { return nil }

func (f *outputFolder) commit(files []corpus.File, log *MessageLog) error {
	if err := f.endPart(); err != nil {
		return err
	}
	for i, part := range f.parts[:min(len(f.parts), len(files))] {
		if lacking := part.unanswered + files[i].Missing; lacking > 0 {
			note := fmt.Sprintf("not written: %s: %s has no answer for %d of its %d cases",
				part.path, files[i].Name, lacking, files[i].Cases+files[i].Missing)
			if _, err := os.Lstat(part.path); err == nil {
				note += "; the file there is an older one"
			}
			log.Note(note)
		} else if err := f.publish(part); err != nil {
			return err
		}
	}
	return nil
}

func (f *outputFolder) publish(part outputPart) error {
	if err := os.MkdirAll(filepath.Dir(part.path), 0o777); err != nil {
		return fmt.Errorf("write %s: %w", part.path, err)
	}
	file, err := createTarget(part.path)
	if err != nil {
		return err
	}
	defer file.Abort()
	if _, err := io.Copy(file, io.NewSectionReader(f.scratch, part.start, part.size)); err != nil {
		return err
	}
	return file.Commit()
}

func (f *outputFolder) abort() { f.scratch.Abort() }
