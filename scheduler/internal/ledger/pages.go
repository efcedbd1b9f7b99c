package ledger

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/wire"
)

// Page reads the page that holds a position. The answers and failures are those
// of its whole block.
func (l *Ledger) Page(ctx context.Context, id batch.ID, position int64, withCases bool) (batch.Page, error) {
	var (
		b         Batch
		p         batch.Page
		answers   []byte
		positions []int64
		reasons   []string
		shared    []bool
	)
	err := l.queryRow(ctx, "read answers", `
		SELECT `+batchColumns+`, coalesce(p.first, 0), coalesce(p.size, 0), CASE WHEN $4 THEN p.cases END,
			(SELECT string_agg(data, '') FROM answers WHERE batch = $1 AND block = $3::bigint / 1024), f.*
		FROM batches b
		LEFT JOIN pages p ON p.batch = $1 AND p.first BETWEEN $3 AND $2 AND p.first + p.size > $2
		CROSS JOIN (
			SELECT array_agg(position), array_agg(reason), array_agg(key IS NULL)
			FROM failures WHERE batch = $1 AND position BETWEEN $3 AND $3 + 1023
		) AS f
		WHERE b.id = $1`,
		[]any{int64(id), position, blockStart(position), withCases},
		append(b.fields(), &p.First, &p.Size, &p.Cases, &answers, &positions, &reasons, &shared)...)
	if err != nil {
		return batch.Page{}, err
	}
	p.Batch = b.Record
	for i, position := range positions {
		p.GivenUp = append(p.GivenUp, batch.GivenUp{Position: position, Reason: reasons[i], Shared: shared[i]})
	}
	p.Answers, err = wire.DecodeAnswers(answers)
	return p, cluster.Failed("read answers", err)
}

func blockStart(position int64) int64 { return position - position%wire.BlockSize }

// NextJobs returns the unfinished jobs of the next few pages that a batch has
// yet to dispatch, and the position up to which there are no others.
func (l *Ledger) NextJobs(ctx context.Context, b Batch, pages int) (jobs []wire.Job, end int64, err error) {
	type page struct {
		End  int64
		Jobs []byte
	}
	read, err := query(ctx, l, "read jobs", pgx.RowToStructByPos[page], `
		SELECT first + size, jobs FROM pages
		WHERE batch = $1 AND first >= $2 AND first < $4 AND first + size > $3 AND jobs IS NOT NULL
		ORDER BY first LIMIT $5`, int64(b.ID), blockStart(b.Dispatched), b.Dispatched, b.Total, pages)
	if err != nil {
		return nil, 0, err
	}
	end = b.Total
	if len(read) == pages {
		end = read[pages-1].End
	}
	finished := map[int64]bool{}
	if b.Round > 0 && len(read) > 0 {
		blocks := make([]int64, len(read))
		for i, p := range read {
			blocks[i] = (p.End - 1) / wire.BlockSize
		}
		finished, err = l.answered(ctx, b.ID, blocks)
		if err != nil {
			return nil, 0, err
		}
	}
	for _, p := range read {
		more, err := wire.DecodeJobs(p.Jobs)
		if err != nil {
			return nil, 0, cluster.Failed("read jobs", err)
		}
		jobs = append(jobs, slices.DeleteFunc(more, func(j wire.Job) bool { return j.Position < b.Dispatched || finished[j.Position] })...)
	}
	return jobs, end, nil
}

// answered returns the positions in some blocks that have an answer or a failure.
func (l *Ledger) answered(ctx context.Context, id batch.ID, blocks []int64) (map[int64]bool, error) {
	var (
		data   []byte
		failed []int64
	)
	err := l.queryRow(ctx, "read answers", `
		SELECT (SELECT string_agg(data, '') FROM answers WHERE batch = $1 AND block = ANY ($2)),
			ARRAY(SELECT position FROM unnest($2::bigint[]) AS block
				JOIN failures ON batch = $1 AND position BETWEEN block * 1024 AND block * 1024 + 1023)`,
		[]any{int64(id), blocks}, &data, &failed)
	if err != nil {
		return nil, err
	}
	answers, err := wire.DecodeAnswers(data)
	finished := make(map[int64]bool, len(answers))
	for _, a := range answers {
		finished[a.Position] = true
	}
	for _, position := range failed {
		finished[position] = true
	}
	return finished, cluster.Failed("read answers", err)
}
