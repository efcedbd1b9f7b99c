package files

import (
	"fmt"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/progress"
)

// OutputOptions say where answers go, and in what form.
type OutputOptions struct {
	corpus.WriteOptions
	Path   string // as for [Console.OpenTarget]
	Folder string // if not "", it gets a file for each input, and Path is not used

	Extension   string   // of the files in Folder, with its dot; "" means .out
	KeepFolders bool     // the files in Folder keep their inputs' folders, even if their names differ
	Arguments   []string // that named the inputs; KeepFolders keeps all that lies below a folder among them

	// ReportFaults is for answers whose boards an earlier command read. The
	// output then reports invalid and missing cases, as an [Input] would have.
	ReportFaults bool
}

// A destination takes the answers in order. Nothing is final before commit.
type destination interface {
	Write(corpus.Answer) error
	Flush() error
	commit(files []corpus.File, log *MessageLog) error
	abort()
}

// An Output is where a command's answers go. It counts them, and reports why a case was given up.
type Output struct {
	to           destination
	messages     *MessageLog
	tally        progress.Tally
	reportFaults bool
}

// OpenOutput prepares for the answers to the named inputs. Defer Abort, and end with Commit.
func (c Console) OpenOutput(inputs []string, options OutputOptions) (*Output, error) {
	var (
		to  destination
		err error
	)
	if options.Folder != "" {
		to, err = c.openFolder(inputs, options)
	} else {
		to, err = c.openSingleFile(inputs, options)
	}
	if err != nil {
		return nil, err
	}
	return &Output{to: to, messages: &MessageLog{out: c.Stderr}, reportFaults: options.ReportFaults}, nil
}

// Write takes the next answer.
func (o *Output) Write(a corpus.Answer) error {
	o.tally.Add(a)
	switch {
	case a.Status != corpus.Invalid && a.Error != "":
		o.messages.Report(GaveUp(a))
		a.Error = progress.Advise(a.Error)
	case a.Status == corpus.Invalid && o.reportFaults:
		o.messages.Report(corpus.Message{File: a.File, Case: a.Number, Cause: a.Error})
	}
	return o.to.Write(a)
}

// Flush passes on the answers so far. Call it before waiting for more.
func (o *Output) Flush() error { return o.to.Flush() }

// Commit makes the output final, and counts the answers and the cases that the files lack.
func (o *Output) Commit(files []corpus.File) (progress.Tally, error) {
	defer o.Abort()
	o.messages.finish()
	for _, file := range files {
		o.tally.Missing += int64(file.Missing)
		if o.reportFaults && file.Missing > 0 {
			o.messages.Report(corpus.Message{File: file.Name, Cause: fmt.Sprintf("missing %d of the boards that its count promised", file.Missing)})
		}
	}
	return o.tally, o.to.commit(files, o.messages)
}

// Abort leaves every file as it was, while standard output keeps the answers
// so far. It does nothing after Commit.
func (o *Output) Abort() {
	o.to.abort()
	o.messages.finish()
}

// A singleFile takes the answers to all the inputs.
type singleFile struct {
	*corpus.Writer
	target *Target
}

func (c Console) openSingleFile(inputs []string, options OutputOptions) (*singleFile, error) {
	t, err := c.OpenTarget(options.Path, inputs)
	if err != nil {
		return nil, err
	}
	writer, err := corpus.NewWriter(t, options.WriteOptions)
	if err != nil {
		t.Abort()
		return nil, err
	}
	return &singleFile{Writer: writer, target: t}, nil
}

func (s *singleFile) commit([]corpus.File, *MessageLog) error {
	if err := s.Flush(); err != nil {
		return err
	}
	return s.target.Commit()
}

func (s *singleFile) abort() {
	if s.target.file == nil {
		_ = s.Flush() // the run has its error already
	}
	s.target.Abort()
}
