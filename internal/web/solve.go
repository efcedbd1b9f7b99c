package web

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/textfile"
)

// A request of plain text within both of these is first tried on the memo alone.
const (
	smallBody  = 256 << 10
	smallCases = 1024
)

// A solveRequest is one request to /solve.
type solveRequest struct {
	boardsRequest
	limits solve.Limits
}

func (s *Server) solve(x *exchange, q *query) (err error) {
	r := solveRequest{
		boardsRequest: boardsRequest{Server: s, read: s.readOptions(q)},
		limits:        q.limits(s.config.Limits, s.config.Limits.Timeout),
	}
	options := q.writeOptions()
	if q.err != nil {
		return q.err
	}
	r.upload, err = x.openBody(s.config.MaxBody)
	if err != nil {
		return err
	}
	r.out, err = newAnswerReply(x, options)
	if err != nil {
		return err
	}
	return r.out.end(r.answer(x.request.Context(), x.request.ContentLength))
}

// answer takes no slot and starts no goroutine if the body is small and the memo has every answer.
func (r *solveRequest) answer(ctx context.Context, size int64) error {
	// A case takes up to forty times its text, and there are only so many.
	cost := 64<<10 + min(40*size, 2<<20)
	searchesFirst := r.limits.Remember == solve.RememberCostly
	if size < 0 || size > smallBody || searchesFirst || !r.smallRequests.TryAcquire(cost) {
		return r.withCases(r.upload, r.search)
	}
	defer r.smallRequests.Release(cost)
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := content.ReadFrom(r.upload); err != nil {
		return err
	}
	answers, err := r.recall(ctx, content.Bytes())
	if errors.Is(err, errNeedsSlot) {
		return r.withCases(content, r.search)
	}
	for i := 0; err == nil && i < len(answers); i++ {
		err = r.write(answers[i])
	}
	return err
}

var errNeedsSlot = errors.New("the memo alone cannot answer the request")

// recall answers every case by inspection or from the memo. A memo that fails
// is left to the backend, which may do without it.
func (r *solveRequest) recall(ctx context.Context, content []byte) ([]corpus.Answer, error) {
	if textfile.Compression(content) != "" {
		return nil, errNeedsSlot
	}
	cases := newLoggedReader(bytes.NewReader(content), r.read)
	var answers []corpus.Answer
	for {
		c, err := cases.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if len(answers) == smallCases {
			return nil, errNeedsSlot
		}
		answers = append(answers, corpus.Answer{Case: c})
	}
	lookup := func(ctx context.Context, keys []engine.Key) ([]engine.Result, error) {
		if r.backend.Memo() == nil {
			return nil, nil
		}
		return r.recent.lookup(ctx, keys, r.limits.MaxMoves)
	}
	misses, err := solve.Recall(ctx, lookup, answers, r.limits)
	if err != nil || len(misses) > 0 {
		return nil, errNeedsSlot
	}
	r.out.noteInput(cases)
	return answers, nil
}

func (r *solveRequest) search(ctx context.Context, cases corpus.Cases) error {
	return r.backend.Solve(ctx, cases, r.limits, solve.Output{Write: r.write, Flush: r.out.flush})
}

func (r *solveRequest) write(a corpus.Answer) error {
	r.metrics.answered(a)
	r.throughput.solved.Add(1)
	return r.out.writer.Write(a)
}
