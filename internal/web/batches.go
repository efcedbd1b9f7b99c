package web

import (
	"context"
	"io"
	"mime"
	"net/http"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/levels/generate"
	"github.com/fangems/fangems/internal/wire"
)

// A batchHandler is a handler for the batch that has this ID.
type batchHandler func(x *exchange, q *query, id string) error

// onBatch finds the batch whose ID or name is in the path.
func (s *Server) onBatch(handle batchHandler) handler {
	return func(x *exchange, q *query) error {
		id, err := s.backend.Find(x.request.Context(), x.request.PathValue("id"))
		if err != nil {
			return err
		}
		return handle(x, q, id)
	}
}

func (s *Server) submit(x *exchange, q *query) error {
	limits := q.limits(s.config.Limits, s.config.MaxTimeout)
	read := s.readOptions(q)
	options := batch.SubmitOptions{
		Name: q.name(), MaxMoves: limits.MaxMoves, Timeout: limits.Timeout, Remember: limits.Remember,
		Pack: parsed(q, "pack", 0, batch.ParsePack),
	}
	if q.err != nil {
		return q.err
	}
	text, err := s.openText(x, s.config.MaxBody)
	if err != nil {
		return err
	}
	cases := newLoggedReader(text, read)
	options.Warnings = cases.log.Warnings
	b, err := s.backend.Submit(x.request.Context(), cases, options)
	if err != nil {
		return err
	}
	s.config.Logger.Info("batch submitted", "batch", b.ID, "cases", b.Total)
	if warning := batch.NameWarning(x.request.Context(), s.backend.Find, b); warning != "" {
		b.Warnings = append(b.Warnings, "warning: "+warning)
	}
	x.Header().Set("Location", "/api/v1/batches/"+b.ID)
	return x.replyJSON(http.StatusAccepted, b)
}

func (s *Server) batch(x *exchange, _ *query, id string) error {
	b, err := s.backend.Batch(x.request.Context(), id)
	if err != nil {
		return err
	}
	return x.replyJSON(http.StatusOK, b)
}

func (s *Server) cancel(x *exchange, _ *query, id string) error {
	b, err := s.backend.Cancel(x.request.Context(), id)
	if err != nil {
		return err
	}
	return x.replyJSON(http.StatusOK, b)
}

func (s *Server) retry(x *exchange, q *query, id string) error {
	var options batch.RetryOptions
	timeout := q.timeout(0, s.config.MaxTimeout)
	if q.err != nil {
		return q.err
	}
	if timeout > 0 {
		options.Timeout = &timeout
	}
	if _, err := s.backend.Retry(x.request.Context(), id, options); err != nil {
		return err
	}
	return s.batch(x, q, id)
}

func (s *Server) deleteBatch(x *exchange, _ *query, id string) error {
	if err := s.backend.Delete(x.request.Context(), id); err != nil {
		return err
	}
	s.config.Logger.Info("batch deleted", "batch", id)
	x.WriteHeader(http.StatusNoContent)
	return nil
}

func (s *Server) answers(x *exchange, q *query, id string) error {
	options := q.writeOptions()
	noWait := q.flag("no-wait", false)
	partial := q.flag("partial", false)
	if q.err != nil {
		return q.err
	}
	ctx := x.request.Context()
	b, err := s.backend.Batch(ctx, id)
	if err == nil && b.State == batch.Loading && !noWait && x.request.Method != http.MethodHead {
		b, err = s.awaitLoaded(ctx, b.ID)
	}
	if err != nil {
		return err
	}
	if err := x.checkWhole(b.Files, partial, http.StatusConflict); err != nil {
		return err
	}
	if b.Settings != nil {
		options = b.Settings.Output
	}
	out, err := newDownload(x, b, options, noWait)
	if err != nil {
		return err
	}
	_, extension := describeFormat(options.Format)
	if b.Kind == wire.Generate && options.Format == corpus.Judge {
		extension = ".in"
	}
	x.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": downloadName(b, noWait) + extension}))
	if x.request.Method == http.MethodHead {
		return nil
	}
	collect := batch.CollectOptions{NoWait: noWait, BeforeWait: func(batch.Batch) error { return out.flush() }}
	if b.Kind == wire.Generate {
		return out.end(batch.CollectSet(ctx, s.backend, b, collect, out.writer.Write))
	}
	return out.end(batch.WriteAll(s.backend.Collect(ctx, b.ID, collect), out.writer.Write))
}

// newDownload returns the reply for a batch's answers, or for its set of boards.
func newDownload(x *exchange, b batch.Batch, options corpus.WriteOptions, noWait bool) (*answerReply, error) {
	switch {
	case b.Kind != wire.Generate:
		return newAnswerReply(x, options)
	case len(b.Failures) > 0 && !noWait:
		return nil, problemf(http.StatusConflict, "%s; add the parameter no-wait to get the boards that were made", b.Failures[0].Reason)
	}
	return newReply(x, options.Format, func(to io.Writer) (generate.Writer, error) {
		return generate.NewWriter(to, options, batch.SetSize(b, noWait))
	})
}

// awaitLoaded waits for a batch's whole input, since a download's status depends on what that lacks.
func (s *Server) awaitLoaded(ctx context.Context, id string) (batch.Batch, error) {
	const pastAnyEnd = 1 << 62
	for _, err := range s.backend.Collect(ctx, id, batch.CollectOptions{From: pastAnyEnd}) {
		return batch.Batch{}, err
	}
	return s.backend.Batch(ctx, id)
}

type ticketReply struct {
	Ticket string `json:"ticket"`
}

func (s *Server) ticket(x *exchange, _ *query, id string) error {
	if _, err := s.backend.Batch(x.request.Context(), id); err != nil {
		return err
	}
	return x.replyJSON(http.StatusOK, ticketReply{s.tickets.issue(id, time.Now())})
}
