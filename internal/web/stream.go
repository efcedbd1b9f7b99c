package web

import (
	"net/http"
	"strconv"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/solve"
)

const (
	jsonLinesType = "application/x-ndjson"
	// missingHeader counts the boards that the input promised and lacked, which get no line.
	missingHeader = "Fangems-Missing"
)

// A stream is a reply of answers. It begins with its first answer, so any
// failure before that still gets its own status.
type stream struct {
	x      *exchange
	writer *corpus.Writer
}

func newStream(x *exchange, options corpus.WriteOptions) (*stream, error) {
	writer, err := corpus.NewWriter(x, options)
	if err != nil {
		return nil, problemf(http.StatusBadRequest, "%v", err)
	}
	contentType, _ := describeFormat(options.Format)
	x.Header().Set("Content-Type", contentType)
	return &stream{x: x, writer: writer}, nil
}

func describeFormat(format corpus.Format) (contentType, extension string) {
	switch format {
	case corpus.JSONL:
		return jsonLinesType, ".jsonl"
	case corpus.CSV:
		return "text/csv; charset=utf-8", ".csv"
	default:
		return "text/plain; charset=utf-8", ".out"
	}
}

func (s *stream) output() solve.Output {
	return solve.Output{Write: s.writer.Write, Flush: s.flush}
}

// flush sends the answers so far, if there are any.
func (s *stream) flush() error {
	if err := s.writer.Flush(); err != nil || s.x.status == 0 {
		return err
	}
	return s.x.flush()
}

// end passes on err. A reply that has begun gets its last answers first, so
// that it never stops in the middle of a line.
func (s *stream) end(err error) error {
	if err != nil && s.x.status == 0 {
		return err
	}
	if flushErr := s.writer.Flush(); err == nil {
		err = flushErr
	}
	return err
}

// noteMissing sets the header, or a trailer if it is too late for that.
func (s *stream) noteMissing(files []corpus.File) {
	missing := 0
	for _, file := range files {
		missing += file.Missing
	}
	if missing == 0 || s.x.Header().Get(missingHeader) != "" {
		return
	}
	if s.x.status == 0 {
		s.x.Header().Set(missingHeader, strconv.Itoa(missing))
		return
	}
	s.x.Header().Set(http.TrailerPrefix+missingHeader, strconv.Itoa(missing))
}
