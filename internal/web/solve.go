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

// A solving is one request to /solve.
type solving struct {
	*Server
	limits solve.Limits
	read   corpus.ReadOptions
	out    *stream
}

func (s *Server) solve(x *exchange, q *query) error {
	job := solving{Server: s, limits: q.limits(s.config.Limits, s.config.Limits.Timeout), read: s.readOptions(q)}
	options := q.writeOptions()
	if q.err != nil {
		return q.err
	}
	upload, err := x.openBody(s.config.MaxBody)
	if err != nil {
		return err
	}
	if job.out, err = newStream(x, options); err != nil {
		return err
	}
	if size := x.request.ContentLength; size >= 0 && size <= smallBody {
		return job.out.end(job.small(x.request.Context(), upload))
	}
	return job.out.end(job.large(x.request.Context(), upload))
}

func (s *Server) readOptions(q *query) corpus.ReadOptions {
	options := corpus.ReadOptions{Name: q.name(), Strict: q.flag("strict", s.config.Strict), MaxBytes: s.config.MaxBody}
	if options.Name == "" {
		options.Name = "upload"
	}
	return options
}

// small takes no slot and starts no goroutine if the memo has every answer.
func (j *solving) small(ctx context.Context, upload *body) error {
	content := bytes.NewBuffer(make([]byte, 0, upload.x.request.ContentLength+bytes.MinRead))
	if _, err := content.ReadFrom(upload); err != nil {
		return err
	}
	cases := &rewound{Cases: corpus.NewReader(content, j.read)}
	if err := cases.readAhead(smallCases); err != nil {
		return err
	}
	if cases.ended {
		j.out.noteMissing(cases.Files())
		if answers, ok := j.recall(ctx, cases.ahead); ok {
			for _, a := range answers {
				if err := j.write(a); err != nil {
					return err
				}
			}
			return nil
		}
	}
	if err := j.searches.take("search"); err != nil {
		return err
	}
	defer j.searches.give()
	return j.search(ctx, cases)
}

// recall answers every case by inspection or from the memo, or reports false.
// A memo that fails is left to the backend, which may do without it.
func (j *solving) recall(ctx context.Context, cases []corpus.Case) ([]corpus.Answer, bool) {
	answers, turns := make([]corpus.Answer, len(cases)), make([]engine.Orientation, len(cases))
	var keys []engine.Key
	for i, c := range cases {
		var form engine.Canonical
		if answers[i], form = corpus.Inspect(c); answers[i].Status == corpus.Pending {
			keys, turns[i] = append(keys, form.Key), form.Orientation
		}
	}
	if len(keys) == 0 || j.backend.Memo() == nil {
		return answers, len(keys) == 0
	}
	results, err := j.recent.lookup(ctx, keys, j.limits.MaxMoves)
	if err != nil {
		return nil, false
	}
	for i := range answers {
		if answers[i].Status != corpus.Pending {
			continue
		}
		if !answers[i].Settle(results[0], turns[i], j.limits.MaxMoves, corpus.FromMemo) {
			return nil, false
		}
		results = results[1:]
	}
	return answers, true
}

// large answers while the upload is still arriving.
func (j *solving) large(ctx context.Context, upload *body) error {
	if err := j.searches.take("search"); err != nil {
		return err
	}
	defer j.searches.give()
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
		if failure = spooled.fill(upload); failure != nil {
			cancel()
		}
	}()
	select {
	case <-arrived:
	case <-ctx.Done():
	case <-time.After(headStart):
	}
	if err = ctx.Err(); err == nil {
		err = j.search(ctx, corpus.NewReader(spooled, j.read))
	}

	uploadFailed := ctx.Err() != nil
	if !upload.x.bodyRead.Load() {
		upload.abandon()
	}
	if <-arrived; uploadFailed && failure != nil {
		return failure
	}
	return err
}

func (j *solving) search(ctx context.Context, cases corpus.Cases) error {
	out := j.out.output()
	out.Write = j.write
	if err := j.backend.Solve(ctx, cases, j.limits, out); err != nil {
		return err
	}
	j.out.noteMissing(cases.Files())
	return nil
}

func (j *solving) write(a corpus.Answer) error {
	j.metrics.answered(a)
	j.throughput.solved.Add(1)
	return j.out.writer.Write(a)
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
		if r.ended = errors.Is(err, io.EOF); r.ended {
			break
		} else if err != nil {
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
