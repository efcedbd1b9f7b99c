package web

import (
	"cmp"
	"mime"
	"net/http"
	"path"
	"strings"
	"time"
	"unicode"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/scheduler"
)

func (s *Server) submit(x *exchange, q *query) error {
	limits, read := q.limits(s.config.Limits, s.config.MaxTimeout), s.readOptions(q)
	options := scheduler.SubmitOptions{Name: q.name(), MaxMoves: limits.MaxMoves, Timeout: limits.Timeout, Pack: q.number("pack", 1, 1, scheduler.MaxPack)}
	if q.err != nil {
		return q.err
	}
	upload, err := x.openBody(s.config.MaxBody)
	if err != nil {
		return err
	}
	if err := s.uploads.take("upload a batch"); err != nil {
		return err
	}
	defer s.uploads.give()
	batch, err := s.backend.Submit(x.request.Context(), corpus.NewReader(upload, read), options)
	if err != nil {
		return err
	}
	s.config.Logger.Info("batch submitted", "batch", batch.ID, "cases", batch.Total)
	x.Header().Set("Location", "/api/v1/batches/"+batch.ID)
	return x.replyJSON(http.StatusAccepted, batch)
}

func (s *Server) status(x *exchange, _ *query) error {
	status, err := s.backend.Status(x.request.Context())
	if err != nil {
		return err
	}
	return x.replyJSON(http.StatusOK, status)
}

func (s *Server) batch(x *exchange, _ *query) error {
	batch, err := s.backend.Batch(x.request.Context(), x.request.PathValue("id"))
	if err != nil {
		return err
	}
	return x.replyJSON(http.StatusOK, batch)
}

func (s *Server) cancel(x *exchange, _ *query) error {
	batch, err := s.backend.Cancel(x.request.Context(), x.request.PathValue("id"))
	if err != nil {
		return err
	}
	return x.replyJSON(http.StatusOK, batch)
}

func (s *Server) retry(x *exchange, q *query) error {
	var options scheduler.RetryOptions
	if timeout := q.timeout(0, s.config.MaxTimeout); q.err != nil {
		return q.err
	} else if timeout > 0 {
		options.Timeout = &timeout
	}
	if _, err := s.backend.Retry(x.request.Context(), x.request.PathValue("id"), options); err != nil {
		return err
	}
	return s.batch(x, q)
}

func (s *Server) deleteBatch(x *exchange, _ *query) error {
	id := x.request.PathValue("id")
	if err := s.backend.Delete(x.request.Context(), id); err != nil {
		return err
	}
	s.config.Logger.Info("batch deleted", "batch", id)
	x.WriteHeader(http.StatusNoContent)
	return nil
}

func (s *Server) answers(x *exchange, q *query) error {
	options, noWait := q.writeOptions(), q.flag("no-wait", false)
	if q.err != nil {
		return q.err
	}
	ctx := x.request.Context()
	batch, err := s.backend.Batch(ctx, x.request.PathValue("id"))
	if err != nil {
		return err
	}
	out, err := newStream(x, options)
	if err != nil {
		return err
	}
	_, extension := describeFormat(options.Format)
	x.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": downloadName(batch) + extension}))
	out.noteMissing(batch.Files)
	if x.request.Method == http.MethodHead {
		return nil
	}
	return out.end(collect(ctx, s.backend, batch.ID, scheduler.CollectOptions{NoWait: noWait}, out.output()))
}

// downloadName is the batch's name without its folder and extensions, and
// without any character that a file system or a shell might act on.
func downloadName(batch scheduler.Batch) string {
	name, _, _ := strings.Cut(path.Base(strings.ReplaceAll(batch.Name, `\`, "/")), ".")
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	return cmp.Or(strings.Join(words, "-"), batch.ID) + "-answers"
}

type ticketReply struct {
	Ticket string `json:"ticket"`
}

func (s *Server) ticket(x *exchange, _ *query) error {
	id := x.request.PathValue("id")
	if _, err := s.backend.Batch(x.request.Context(), id); err != nil {
		return err
	}
	return x.replyJSON(http.StatusOK, ticketReply{s.tickets.issue(id, time.Now())})
}
