package web

import (
	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/solve"
)

func (s *Server) solve(x *exchange, q *query) error {
	read := s.readOptions(q)
	limits := q.limits(s.config.Limits, s.config.Limits.Timeout)
	partial := q.flag("partial", false)
	options := q.writeOptions()
	if q.err != nil {
		return q.err
	}
	out, err := newAnswerReply(x, options)
	if err != nil {
		return err
	}
	cases, err := s.receiveCases(x, read, partial)
	if err != nil {
		return err
	}
	write := func(a corpus.Answer) error {
		s.metrics.answered(a)
		s.throughput.solved.Add(1)
		return out.writer.Write(a)
	}
	return out.end(s.backend.Solve(x.request.Context(), cases, limits, solve.Output{Write: write, Flush: out.flush}))
}
