package web

import (
	"io"
	"net/http"
	"strconv"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/levels/generate"
)

const jsonLinesType = "application/x-ndjson"

// An answerReply streams answers. It begins with its first answer, so any
// failure before that still gets its own status.
//
// HTTP/1.0, which nginx speaks by default, cannot tell a cut from an end.
// There the reply is held until it is whole, and sent with its length.
type answerReply struct {
	x      *exchange
	writer generate.Writer
	held   *spool // nil unless it is HTTP/1.0
}

// newAnswerReply returns a reply whose end must be called once anything is written.
func newAnswerReply(x *exchange, options corpus.WriteOptions) (*answerReply, error) {
	return newReply(x, options.Format, func(to io.Writer) (generate.Writer, error) { return corpus.NewWriter(to, options) })
}

func newReply(x *exchange, format corpus.Format, newWriter func(io.Writer) (generate.Writer, error)) (reply *answerReply, err error) {
	reply = &answerReply{x: x}
	var to io.Writer = x
	if !x.request.ProtoAtLeast(1, 1) {
		reply.held = x.newSpool()
		to = reply.held
	}
	reply.writer, err = newWriter(to)
	if err != nil {
		return nil, problemf(http.StatusBadRequest, "%v", err)
	}
	contentType, _ := describeFormat(format)
	x.Header().Set("Content-Type", contentType)
	return reply, nil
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
	if err != nil || r.held == nil {
		return err
	}
	r.x.Header().Set("Content-Length", strconv.FormatInt(r.held.size, 10))
	_, err = io.Copy(r.x, r.held.reader())
	return err
}
