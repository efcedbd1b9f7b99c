package web

import (
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
)

const (
	// A request within both of these is first tried on the memo alone.
	smallBody  = 256 << 10
	smallCases = 1024

	// headStart is how long an upload runs before its first answer may go out.
	// Until then, its failure still gets a status of its own.
	headStart = 500 * time.Millisecond
)

// A solveRequest is one request to /solve.
type solveRequest struct {
	*Server
	limits solve.Limits
	read   corpus.ReadOptions
	out    *answerReply
}

func (s *Server) solve(x *exchange, q *query) error {
	request := solveRequest{Server: s, limits: q.limits(s.config.Limits, s.config.Limits.Timeout), read: s.readOptions(q)}
	options := q.writeOptions()
	if q.err != nil {
		return q.err
	}
	upload, err := x.openBody(s.config.MaxBody)
	if err != nil {
		return err
	}
	request.out, err = newAnswerReply(x, options)
	if err != nil {
		return err
	}
	if size := x.request.ContentLength; size >= 0 && size <= smallBody {
		return request.out.end(request.small(x.request.Context(), upload))
	}
	return request.out.end(request.large(x.request.Context(), upload))
}

func (s *Server) readOptions(q *query) corpus.ReadOptions {
	options := corpus.ReadOptions{Name: q.name(), Strict: q.flag("strict", s.config.Strict), MaxBytes: s.config.MaxBody}
	if options.Name == "" {
		options.Name = "upload"
	}
	return options
}

// small takes no slot and starts no goroutine if the memo has every answer.
func (r *solveRequest) small(ctx context.Context, upload *body) error {
	content := bytes.NewBuffer(make([]byte, 0, upload.x.request.ContentLength+bytes.MinRead))
	if _, err := content.ReadFrom(upload); err != nil {
		return err
	}
	cases := &rewound{Cases: corpus.NewReader(content, r.read)}
	if err := cases.readAhead(smallCases); err != nil {
		return err
	}
	if cases.ended {
		r.out.noteMissing(cases.Files())
		if answers, ok := r.recall(ctx, cases.ahead); ok {
			for _, a := range answers {
				if err := r.write(a); err != nil {
					return err
				}
			}
			return nil
		}
	}
	if err := r.searches.take("search"); err != nil {
		return err
	}
	defer r.searches.give()
	return r.search(ctx, cases)
}

// recall answers every case by inspection or from the memo, or reports false.
// A memo that fails is left to the backend, which may do without it.
func (r *solveRequest) recall(ctx context.Context, cases []corpus.Case) ([]corpus.Answer, bool) {
	answers := make([]corpus.Answer, len(cases))
	for i, c := range cases {
		answers[i].Case = c
	}
	lookup := func(ctx context.Context, keys []engine.Key) ([]engine.Result, error) {
		if r.backend.Memo() == nil {
			return nil, nil
		}
		return r.recent.lookup(ctx, keys, r.limits.MaxMoves)
	}
	misses, err := solve.Recall(ctx, lookup, answers, r.limits.MaxMoves)
	return answers, err == nil && len(misses) == 0
}

// large answers while the upload is still arriving.
func (r *solveRequest) large(ctx context.Context, upload *body) error {
	if err := r.searches.take("search"); err != nil {
		return err
	}
	defer r.searches.give()
	spooled, err := newSpool()
	if err != nil {
		return err
	}
	defer spooled.Close()
	// HTTP/1 would otherwise drop the rest of the body at the first answer.
	if err := upload.x.control.EnableFullDuplex(); err != nil {
		return err
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var failure error
	arrived := make(chan struct{})
	go func() {
		defer close(arrived)
		failure = spooled.fill(upload)
		if failure != nil {
			cancel()
		}
	}()
	select {
	case <-arrived:
	case <-ctx.Done():
	case <-time.After(headStart):
	}
	err = ctx.Err()
	if err == nil {
		err = r.search(ctx, corpus.NewReader(spooled, r.read))
	}

	uploadFailed := ctx.Err() != nil
	if !upload.x.bodyRead.Load() {
		upload.abandon()
	}
	<-arrived
	if uploadFailed && failure != nil {
		return failure
	}
	return err
}

func (r *solveRequest) search(ctx context.Context, cases corpus.Cases) error {
	out := r.out.output()
	out.Write = r.write
	if err := r.backend.Solve(ctx, cases, r.limits, out); err != nil {
		return err
	}
	r.out.noteMissing(cases.Files())
	return nil
}

func (r *solveRequest) write(a corpus.Answer) error {
	r.metrics.answered(a)
	r.throughput.solved.Add(1)
	return r.out.writer.Write(a)
}

// rewound is a stream whose first cases have been looked at already.
type rewound struct {
	corpus.Cases
	ahead []corpus.Case
	ended bool
}

func (r *rewound) readAhead(most int) error {
	for len(r.ahead) <= most {
		c, err := r.Cases.Next()
		if errors.Is(err, io.EOF) {
			r.ended = true
			break
		}
		if err != nil {
			return err
		}
		r.ahead = append(r.ahead, c)
	}
	return nil
}

func (r *rewound) Next() (corpus.Case, error) {
	switch {
	case len(r.ahead) > 0:
		c := r.ahead[0]
		r.ahead = r.ahead[1:]
		return c, nil
	case r.ended:
		return corpus.Case{}, io.EOF
	}
	return r.Cases.Next()
}
