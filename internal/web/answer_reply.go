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

// An answerReply streams answers. It begins with its first answer, so any
// failure before that still gets its own status.
type answerReply struct {
	x      *exchange
	writer *corpus.Writer
}

func newAnswerReply(x *exchange, options corpus.WriteOptions) (*answerReply, error) {
	writer, err := corpus.NewWriter(x, options)
	if err != nil {
		return nil, problemf(http.StatusBadRequest, "%v", err)
	}
	contentType, _ := describeFormat(options.Format)
	x.Header().Set("Content-Type", contentType)
	return &answerReply{x: x, writer: writer}, nil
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

func (r *answerReply) output() solve.Output {
	return solve.Output{Write: r.writer.Write, Flush: r.flush}
}

// flush sends the answers so far, if there are any.
func (r *answerReply) flush() error {
	if err := r.writer.Flush(); err != nil || r.x.status == 0 {
		return err
	}
	return r.x.flush()
}

// end passes on err. A reply that has begun gets its last answers first, so
// that it never stops in the middle of a line.
func (r *answerReply) end(err error) error {
	if err != nil && r.x.status == 0 {
		return err
	}
	if flushErr := r.writer.Flush(); err == nil {
		err = flushErr
	}
	return err
}

// noteMissing sets the header, or a trailer if it is too late for that.
func (r *answerReply) noteMissing(files []corpus.File) {
	missing := 0
	for _, file := range files {
		missing += file.Missing
	}
	if missing == 0 || r.x.Header().Get(missingHeader) != "" {
		return
	}
	if r.x.status == 0 {
		r.x.Header().Set(missingHeader, strconv.Itoa(missing))
		return
	}
	r.x.Header().Set(http.TrailerPrefix+missingHeader, strconv.Itoa(missing))
}
