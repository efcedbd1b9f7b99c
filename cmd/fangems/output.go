package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files/atomicfile"
	"github.com/fangems/fangems/internal/hint"
)

// outputFlags go wherever answers come out.
type outputFlags struct{ path, dir, format, fields string }

func (f *outputFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&f.path, "output", "o", "", "write to this `FILE`, which appears whole or not at all")
	flags.StringVar(&f.dir, "out-dir", "", "write a .out file into this `DIR` for each input whose cases all have answers")
	flags.StringVar(&f.format, "format", "", "`NAME` of the output format: judge (the default), jsonl or csv")
	flags.StringVar(&f.fields, "fields", "", "`LIST` of columns for jsonl and csv: file,case,id,status,moves,length,key,source,error,board")
	commandLineOnly(flags, "output")
	completeWith(cmd, "format", "judge", "jsonl", "csv")
}

// options checks the flags. Opening does so too: call it only to fail before slower work.
func (f *outputFlags) options() (options corpus.WriteOptions, err error) {
	if f.path != "" && f.dir != "" {
		return options, usagef("-o and --out-dir do not go together")
	}
	if options.Format, err = corpus.ParseFormat(f.format); err != nil {
		return options, usagef("--format: %w", err)
	}
	if options.Fields, err = corpus.ParseFields(f.fields); err != nil {
		return options, usagef("--fields: %w", err)
	}
	if f.format == "" && options.Fields != nil {
		options.Format = corpus.JSONL
	}
	if err := options.Validate(); err != nil {
		return options, usagef("--fields: %w", err)
	}
	return options, nil
}

type answerWriter interface {
	Write(corpus.Answer) error
	Flush() error
}

// A destination takes the answers in order. Nothing is final before commit.
type destination interface {
	answerWriter
	commit(files []corpus.File, log *messageLog) error
	abort()
}

// An output is where a command's answers go. It tells why a case was given up.
type output struct {
	messages *messageLog

	to         destination
	explain    bool // invalid and missing cases too, since no reader has
	watchIDs   bool // the columns depend on the first answer
	firstHadID bool
	written    int64
	unanswered int64
}

// open prepares for the answers to the named inputs. Defer abort, and end with commit.
func (f *outputFlags) open(a *app, inputs []string) (*output, error) {
	options, err := f.options()
	if err != nil {
		return nil, err
	}
	out := &output{messages: newMessageLog(a.stderr), watchIDs: options.Format == corpus.CSV && options.Fields == nil}
	if f.dir != "" {
		out.to, err = newOutputFolder(a, f.dir, inputs, options)
	} else {
		out.to, err = newOutputStream(a, f.path, inputs, options)
	}
	if err != nil {
		return nil, err
	}
	return out, nil
}

// openCollected is open for answers whose files an earlier command read. It
// also tells of the invalid and the missing cases.
func (f *outputFlags) openCollected(a *app, files []corpus.File) (*output, error) {
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Name
	}
	out, err := f.open(a, names)
	if err != nil {
		return nil, err
	}
	out.explain = true
	return out, nil
}

// Write takes the next answer.
func (o *output) Write(a corpus.Answer) error {
	a.Error = hint.Text(a.Error)
	if o.written++; o.written == 1 {
		o.firstHadID = a.ID != ""
	} else if o.watchIDs && !o.firstHadID && a.ID != "" {
		o.watchIDs = false
		o.messages.report(corpus.Message{File: a.File, Case: a.Number, Warning: true,
			Cause: "the first case had no id, so the CSV may have no column for this one: name the columns with --fields"})
	}
	if !a.Status.Answered() {
		o.unanswered++
		if a.Status == corpus.GaveUp {
			o.messages.report(gaveUpMessage(a))
		} else if a.Status == corpus.Invalid && o.explain {
			o.messages.report(corpus.Message{File: a.File, Case: a.Number, Cause: a.Error})
		}
	}
	return o.to.Write(a)
}

func gaveUpMessage(a corpus.Answer) corpus.Message {
	return corpus.Message{File: a.File, Case: a.Number, Line: a.Line, Cause: "gave up: " + hint.Text(a.Error)}
}

// Flush passes on the answers so far. Call it before waiting for more.
func (o *output) Flush() error { return o.to.Flush() }

// commit makes the output final. If that works but a case is unanswered or
// missing, it returns errIncomplete.
func (o *output) commit(files []corpus.File) error {
	defer o.abort()
	o.messages.finish()
	for _, file := range files {
		if o.explain && file.Missing > 0 {
			o.messages.report(corpus.Message{File: file.Name, Cause: fmt.Sprintf("missing %d of the boards that its count promised", file.Missing)})
		}
	}
	if err := o.to.commit(files, o.messages); err != nil {
		return err
	}
	if o.unanswered > 0 || slices.ContainsFunc(files, func(f corpus.File) bool { return f.Missing > 0 }) {
		return errIncomplete
	}
	return nil
}

// abort leaves every file as it was, while standard output keeps the answers
// so far. It does nothing after commit.
func (o *output) abort() {
	o.to.abort()
	o.messages.finish()
}

// An outputStream is standard output, or the file of -o.
type outputStream struct {
	*corpus.Writer
	target *target
}

func newOutputStream(a *app, path string, inputs []string, options corpus.WriteOptions) (*outputStream, error) {
	t, err := openTarget(a, path, inputs)
	if err != nil {
		return nil, err
	}
	writer, err := corpus.NewWriter(t, options)
	if err != nil {
		t.abort()
		return nil, err
	}
	return &outputStream{Writer: writer, target: t}, nil
}

func (s *outputStream) commit([]corpus.File, *messageLog) error {
	if err := s.Flush(); err != nil {
		return err
	}
	return s.target.commit()
}

func (s *outputStream) abort() {
	if s.target.file == nil {
		_ = s.Flush() // the run has its error already
	}
	s.target.abort()
}

// A target is what -o names: a file that appears whole or not at all, or standard output.
type target struct {
	io.Writer
	file *atomicfile.File // nil for standard output
}

func openTarget(a *app, path string, inputs []string) (*target, error) {
	if path == "" || path == "-" || path == "/dev/stdout" {
		return &target{Writer: a.stdout}, nil
	}
	if err := newInputGuard(a, inputs).check(path); err != nil {
		return nil, err
	}
	file, err := atomicfile.Create(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: its folder must exist", err)
	} else if err != nil {
		return nil, err
	}
	return &target{Writer: file, file: file}, nil
}

func (t *target) commit() error {
	if t.file == nil {
		return nil
	}
	return t.file.Commit()
}

func (t *target) abort() {
	if t.file != nil {
		t.file.Abort()
	}
}

// An inputGuard knows the inputs under any of their names. It keeps them by
// size, so that thousands of outputs need not each be compared with all.
type inputGuard map[int64][]fs.FileInfo

func newInputGuard(a *app, inputs []string) inputGuard {
	guard := inputGuard{}
	add := func(info fs.FileInfo) {
		if info != nil && info.Mode().IsRegular() {
			guard[info.Size()] = append(guard[info.Size()], info)
		}
	}
	for _, name := range inputs {
		info, _ := os.Stat(name) // what is not there cannot be overwritten
		if add(info); name == stdinName {
			add(describe(a.stdin))
		}
	}
	return guard
}

func (g inputGuard) check(path string) error {
	info, err := os.Stat(path)
	if err == nil && slices.ContainsFunc(g[info.Size()], func(in fs.FileInfo) bool { return os.SameFile(in, info) }) {
		return usagef("the output %s is also an input, and would be overwritten", path)
	}
	return nil
}
