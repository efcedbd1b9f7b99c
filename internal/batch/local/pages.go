package local

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/wire"
)

// A page's cases are a row of the table pages, and what became of them is a row of the table sheets.

func (f *file) Page(ctx context.Context, id batch.ID, position int64, withCases bool) (batch.Page, error) {
	tx, err := f.db.Reader.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return batch.Page{}, f.fail("read", err)
	}
	defer tx.Rollback() //nolint:errcheck // it has only read
	r, err := f.record(ctx, tx, id)
	if err != nil || position < 0 || position >= r.Total {
		return batch.Page{Batch: r}, err
	}
	page, err := readPage(ctx, tx, id, position, withCases)
	page.Batch = r
	return page, f.fail("read", err)
}

// readPage reads the page that holds a position of the batch.
func readPage(ctx context.Context, tx *sql.Tx, id batch.ID, position int64, withCases bool) (batch.Page, error) {
	var (
		page              batch.Page
		answers, failures []byte
	)
	err := tx.QueryRowContext(ctx, `
		SELECT first, size, answers, coalesce(failures, '{}'), iif(?, cases, NULL) FROM sheets JOIN pages USING (batch, first)
		WHERE batch = ? AND first <= ? ORDER BY first DESC LIMIT 1`, withCases, id.String(), position).
		Scan(&page.First, &page.Size, &answers, &failures, &page.Cases)
	if err != nil {
		return batch.Page{}, err
	}
	var reasons map[int64]string
	page.Answers, err = wire.DecodeAnswers(answers)
	err = errors.Join(err, json.Unmarshal(failures, &reasons))
	for position, reason := range reasons {
		page.GivenUp = append(page.GivenUp, batch.GivenUp{Position: position, Reason: reason})
	}
	sound := page.Size <= wire.BlockSize && page.Holds(position)
	for finished := range finishedOn(page) {
		sound = sound && page.Holds(finished)
	}
	if err == nil && !sound {
		err = wire.ErrDamaged
	}
	if err != nil {
		return batch.Page{}, fmt.Errorf("batch %s, position %d: %w", id, page.First, err)
	}
	return page, nil
}

// finishedOn returns the positions that have an answer or were given up.
func finishedOn(page batch.Page) map[int64]bool {
	finished := make(map[int64]bool, page.Size)
	for _, a := range page.Answers {
		finished[a.Position] = true
	}
	for _, g := range page.GivenUp {
		finished[g.Position] = true
	}
	return finished
}

// addAnswers records the answers that belong on a page, each numbered by its
// position. It changes only pending cases, so two servers that share the file
// can at worst repeat each other's work.
func addAnswers(ctx context.Context, tx *sql.Tx, id batch.ID, page batch.Page, found []corpus.Answer) error {
	finished := finishedOn(page)
	reasons := map[int64]string{}
	for _, g := range page.GivenUp {
		reasons[g.Position] = g.Reason
	}
	var added []wire.Answer
	for i := range found {
		switch position := int64(found[i].Number); {
		case !page.Holds(position) || finished[position]:
		case found[i].Status == corpus.GaveUp:
			reasons[position] = found[i].Error
		default:
			added = append(added, wire.AnswerAt(position, &found[i]))
		}
	}
	failures, err := json.Marshal(reasons)
	if err != nil {
		return err
	}
	counts, gaveUp := batch.Count(added), len(reasons)-len(page.GivenUp)
	counts.Finished += gaveUp
	_, err = tx.ExecContext(ctx, "UPDATE sheets SET pending = pending - ?, failures = nullif(?, '{}'), answers = ? WHERE batch = ? AND first = ?",
		counts.Finished, string(failures), wire.EncodeAnswers(append(page.Answers, added...)), id.String(), page.First)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, "UPDATE batches SET finished = finished + ?, memo_hits = memo_hits + ?, gave_up = gave_up + ?, changed_at = ? WHERE id = ?",
		counts.Finished, counts.MemoHits, gaveUp, now(), id.String())
	return err
}
