package generate

import (
	"bufio"
	"io"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/levels/analyze"
	"github.com/fangems/fangems/internal/levels/testfile"
)

// DefaultFields are the columns of a data set that names none.
const DefaultFields = "case,status,moves,length,key,board"

// FiguresFor returns those that a set's writer needs, whose default fields have none.
func FiguresFor(options corpus.WriteOptions) analyze.Figures {
	if options.Fields == nil {
		return analyze.Figures{}
	}
	return analyze.FiguresFor(options)
}

// A Writer takes the boards of a set, in order.
type Writer interface {
	Write(corpus.Answer) error
	Flush() error
}

// NewWriter writes a set of so many boards: in the judge's format the boards
// alone, and in any other with their answers.
func NewWriter(w io.Writer, options corpus.WriteOptions, total int64) (Writer, error) {
	if options.Format == corpus.Judge {
		return &judgeWriter{out: bufio.NewWriterSize(w, 64<<10), total: total}, nil
	}
	if options.Fields == nil {
		options.Fields, _ = options.Records.ParseFields(DefaultFields) // they are all valid
	}
	return corpus.NewWriter(w, options)
}

// A judgeWriter writes boards as the judge gives them, each with a blank line after it.
type judgeWriter struct {
	out   *bufio.Writer
	total int64
}

func (w *judgeWriter) Write(a corpus.Answer) error {
	text := w.out.AvailableBuffer()
	if a.Number == 1 {
		text = testfile.AppendCount(text, int(w.total))
	}
	_, err := w.out.Write(testfile.AppendBoard(text, a.Board, ""))
	return err
}

func (w *judgeWriter) Flush() error { return w.out.Flush() }
