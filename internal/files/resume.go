package files

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/hint"
)

const (
	// checkedAnswers is how many of the last answers in a file must be right for it to be resumed.
	checkedAnswers = 1024
	longestRecord  = 64 << 20
)

// Answers yields what is known of a run's cases from a position on, without waiting.
type Answers func(from int64) iter.Seq2[corpus.Answer, error]

// ResumeOutput is [Console.OpenOutput] for a file that grows in place. It keeps
// the answers that an earlier run left there, and returns their number.
func (c Console) ResumeOutput(inputs []string, options OutputOptions, known Answers) (*Output, int64, error) {
	if options.Fields != nil && !slices.Contains(options.Fields, corpus.FieldStatus) {
		return nil, 0, hint.Usagef("--resume needs the field status, to tell which lines are final")
	}
	if err := c.guardInputs(inputs).check(options.Path); err != nil {
		return nil, 0, err
	}
	if info, err := os.Stat(options.Path); err == nil && !info.Mode().IsRegular() {
		return nil, 0, hint.Usagef("--resume needs a plain file, and %s is not one", options.Path)
	}
	file, err := os.OpenFile(options.Path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, 0, err
	}
	g := &growingFile{file: file}
	kept, err := g.resume(options.WriteOptions, known)
	if err != nil {
		file.Close()
		return nil, 0, fmt.Errorf("resume %s: %w", options.Path, err)
	}
	return c.newOutput(g, options), kept, nil
}

// A growingFile keeps the answers so far, whatever becomes of the run.
type growingFile struct {
	*corpus.Writer
	sink struct{ io.Writer } // where the Writer's bytes go
	file *os.File
}

// resume checks the first and the last of the file's final answers, and cuts off what follows them.
func (g *growingFile) resume(options corpus.WriteOptions, known Answers) (int64, error) {
	var err error
	g.Writer, err = corpus.NewWriter(&g.sink, options)
	if err != nil {
		return 0, err
	}
	tail, err := findTail(g.file, options.Format)
	if err != nil {
		return 0, err
	}
	if tail.first > 0 {
		// This also gives the writer the columns of a CSV, and takes its header.
		if err := g.check(known(0), 1, 0); err != nil {
			return 0, err
		}
	}
	if tail.count > 0 {
		if err := g.check(known(tail.first), tail.count, tail.start); err != nil {
			return 0, err
		}
	}
	g.sink.Writer = &appender{file: g.file, size: tail.end}
	return tail.first + tail.count, g.file.Truncate(tail.end)
}

var errOtherAnswers = errors.New("it holds other answers, or another format, and is left as it is")

// check writes some answers, and compares them with the file from an offset on.
func (g *growingFile) check(answers iter.Seq2[corpus.Answer, error], count, offset int64) error {
	var want bytes.Buffer
	g.sink.Writer = &want
	for a, err := range answers {
		if err != nil {
			return err
		}
		_ = g.Write(a) // a buffer takes everything
		count--
		if count == 0 {
			break
		}
	}
	_ = g.Flush()
	got, err := io.ReadAll(io.NewSectionReader(g.file, offset, int64(want.Len())))
	if err != nil {
		return err
	}
	if count > 0 || !bytes.Equal(got, want.Bytes()) {
		return errOtherAnswers
	}
	return nil
}

func (g *growingFile) commit([]corpus.File, *MessageLog) error {
	if err := g.Flush(); err != nil {
		return err
	}
	return g.file.Sync()
}

func (g *growingFile) abort() {
	_ = g.Flush() // the run has its error already, or has committed
	g.file.Close()
}

// An appender stops once another program, such as a second collector, has changed the file's size.
type appender struct {
	file *os.File
	size int64
}

func (a *appender) Write(p []byte) (int, error) {
	info, err := a.file.Stat()
	if err != nil {
		return 0, err
	}
	if info.Size() != a.size {
		return 0, fmt.Errorf("another program is writing to %s", a.file.Name())
	}
	n, err := a.file.WriteAt(p, a.size)
	a.size += int64(n)
	return n, err
}

// A tail is the last few of the final answers with which a file begins.
type tail struct {
	first, count int64 // in answers
	start, end   int64 // in bytes; the first answer takes in the header of a CSV
}

// findTail stops at a cut record, and at one that may be of a case without an
// answer: a retry can change that, and the run must report it.
func findTail(file io.Reader, format corpus.Format) (tail, error) {
	records := bufio.NewScanner(file)
	records.Buffer(nil, longestRecord)
	records.Split(splitRecords(format))
	var (
		starts            [checkedAnswers]int64 // a ring
		count, end, extra int64
	)
	if format == corpus.CSV && records.Scan() {
		extra = int64(len(records.Bytes()))
	}
	for records.Scan() && isFinal(records.Bytes()) {
		starts[count%checkedAnswers] = end
		end += extra + int64(len(records.Bytes()))
		extra = 0
		count++
	}
	first := max(count-checkedAnswers, 0)
	return tail{first: first, count: count - first, start: starts[first%checkedAnswers], end: end}, records.Err()
}

// isFinal may be fooled by an id or a file's name, which only costs time.
func isFinal(record []byte) bool {
	return !bytes.Contains(record, []byte(corpus.Pending)) &&
		!bytes.Contains(record, []byte(corpus.GaveUp)) &&
		!bytes.Contains(record, []byte(corpus.Invalid))
}

// splitRecords gives whole records with their line ends. In CSV, a line end between quotes is part of a cell.
func splitRecords(format corpus.Format) bufio.SplitFunc {
	return func(data []byte, _ bool) (int, []byte, error) {
		size, quotes := 0, 0
		for line := range bytes.Lines(data) {
			size += len(line)
			if format == corpus.CSV {
				quotes += bytes.Count(line, []byte{'"'})
			}
			if quotes%2 == 0 && line[len(line)-1] == '\n' {
				return size, data[:size], nil
			}
		}
		return 0, nil, nil
	}
}
