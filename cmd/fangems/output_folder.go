package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files/atomicfile"
)

// An outputFolder is --out-dir. Only the end of the run tells whether an input
// lacks a board, so the answers wait in one scratch file until then.
type outputFolder struct {
	options corpus.WriteOptions
	parts   []outputPart // one for each input
	scratch *atomicfile.File
	size    int64          // of the scratch file
	current int            // the input that writer serves
	writer  *corpus.Writer // nil between inputs
}

type outputPart struct {
	path        string
	start, size int64 // in the scratch file
	unanswered  int
}

func newOutputFolder(a *app, dir string, inputs []string, options corpus.WriteOptions) (*outputFolder, error) {
	names, err := outputNames(inputs)
	if err != nil {
		return nil, err
	}
	f := &outputFolder{options: options, parts: make([]outputPart, len(names))}
	guard := newInputGuard(a, inputs)
	for i, name := range names {
		f.parts[i].path = filepath.Join(dir, name)
		if err := guard.check(f.parts[i].path); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("make --out-dir: %w", err)
	}
	if f.scratch, err = atomicfile.Scratch(dir); err != nil {
		return nil, err
	}
	return f, nil
}

// outputNames names the .out file of each input. If two would be the same,
// all keep their folders, from the deepest one that holds them all.
func outputNames(inputs []string) ([]string, error) {
	names := make([]string, len(inputs))
	for i, input := range inputs {
		names[i] = answerName(filepath.Base(input))
	}
	if _, _, clash := firstRepeat(names); !clash {
		return names, nil
	}
	root := ""
	for i, input := range inputs {
		path, err := filepath.Abs(input)
		if err != nil {
			return nil, fmt.Errorf("name the output of %s: %w", input, err)
		}
		if names[i] = strings.TrimPrefix(path, filepath.VolumeName(path)); i == 0 {
			root, _ = filepath.Split(names[0])
		}
		for !strings.HasPrefix(names[i], root) {
			root, _ = filepath.Split(root[:len(root)-1])
		}
	}
	for i := range names {
		names[i] = answerName(names[i][len(root):])
	}
	if i, j, clash := firstRepeat(names); clash {
		return nil, usagef("--out-dir: %s and %s would both be answered in %s", inputs[i], inputs[j], names[i])
	}
	return names, nil
}

// answerName turns 1.in, 1.in.gz and 1.txt into 1.out, and test.01 into test.01.out.
func answerName(input string) string {
	return trimExtension(trimCompression(input), ".in", ".txt", ".jsonl", ".ndjson", ".json", ".csv") + ".out"
}

func firstRepeat(names []string) (i, j int, found bool) {
	seen := make(map[string]int, len(names))
	for j, name := range names {
		if i, found := seen[name]; found {
			return i, j, true
		}
		seen[name] = j
	}
	return 0, 0, false
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func (f *outputFolder) spool(p []byte) (int, error) {
	n, err := f.scratch.Write(p)
	f.size += int64(n)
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
		f.current, f.parts[a.Input].start = a.Input, f.size
		if f.writer, err = corpus.NewWriter(writerFunc(f.spool), f.options); err != nil {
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
	f.writer, f.parts[f.current].size = nil, f.size-f.parts[f.current].start
	return err
}

// Flush does nothing, since nobody can read the answers before commit.
func (f *outputFolder) Flush() error { return nil }

func (f *outputFolder) commit(files []corpus.File, log *messageLog) error {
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
			log.note(note)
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
	file, err := atomicfile.Create(part.path)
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
