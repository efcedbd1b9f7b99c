package scheduler

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/internal/outage"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/wire"
)

// Solve is for the server. It answers cases through a batch that no list shows,
// and that ends with ctx or with this process.
func (c *Cluster) Solve(ctx context.Context, cases corpus.Cases, limits solve.Limits, out solve.Output) error {
	first := readAhead(cases)
	if answers := c.recall(ctx, first, limits); answers != nil {
		for _, answer := range answers {
			if err := out.Write(answer); err != nil {
				return err
			}
		}
		return nil
	}
	request := SubmitOptions{MaxMoves: limits.MaxMoves, Timeout: limits.Timeout, Remember: limits.Remember, Lifetime: cluster.Lease}
	b, err := c.Submit(ctx, first, request)
	if err != nil {
		return err
	}
	id, err := batch.ParseID(b.ID)
	if err != nil {
		return err
	}
	var keeper sync.WaitGroup
	defer keeper.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	keeper.Go(func() { c.keepUntilDone(ctx, id) })

	options := CollectOptions{BeforeWait: func(Batch) error { return out.Flush() }}
	fail := func(stall error) error { return stall }
	return batch.WriteAll(c.await(ctx, b.ID, options, requestPatience, fail), out.Write)
}

// keepUntilDone renews a batch's lifetime until ctx ends, and then deletes it.
// If either fails, the batch expires.
func (c *Cluster) keepUntilDone(ctx context.Context, id batch.ID) {
	for outage.Sleep(ctx, time.Second) {
		_ = c.ledger.Touch(ctx, id)
	}
	cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), pgdb.CallTimeout)
	defer cancel()
	_ = c.ledger.Delete(cleanup, id)
}

// recall answers a small request from the memo, with no batch, so that it needs
// neither Redis nor a write. It returns nil unless the memo has every answer.
func (c *Cluster) recall(ctx context.Context, first *readCases, limits solve.Limits) []corpus.Answer {
	if !errors.Is(first.err, io.EOF) || limits.Remember == solve.RememberCostly {
		return nil
	}
	answers := make([]corpus.Answer, len(first.read))
	for i := range answers {
		answers[i].Case = first.read[i]
	}
	misses, err := solve.NewRecaller(c.Memo().Lookup, limits).Recall(ctx, 0, answers)
	if err != nil || len(misses) > 0 {
		return nil
	}
	return answers
}

// readCases are cases of which the first few have been read.
type readCases struct {
	corpus.Cases
	read []corpus.Case
	err  error // which followed them, if any did
}

// readAhead reads about as much as a batch's page holds.
func readAhead(cases corpus.Cases) *readCases {
	const mostText = 1 << 20
	r := &readCases{Cases: cases}
	for text := 0; len(r.read) <= wire.BlockSize && text < mostText; {
		c, err := cases.Next()
		if err != nil {
			r.err = err
			break
		}
		r.read = append(r.read, c)
		text += len(c.ID) + len(c.Invalid)
	}
	return r
}

func (r *readCases) Next() (corpus.Case, error) {
	switch {
	case len(r.read) > 0:
		c := r.read[0]
		r.read = r.read[1:]
		return c, nil
	case r.err != nil:
		return corpus.Case{}, r.err
	}
	return r.Cases.Next()
}
