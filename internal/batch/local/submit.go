package local

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/cluster/wire"
	"github.com/fangems/fangems/scheduler"
)

const (
	pageCases = wire.BlockSize
	pageText  = 1 << 20 // bytes of users' IDs and of messages that end a page early
)

// Submit stores the cases page by page. The batch is loading until the last
// write, so one that a crash cuts short never runs and never looks complete.
// Of the options it uses the name and the limits.
func (b *Backend) Submit(ctx context.Context, cases corpus.Cases, options scheduler.SubmitOptions) (scheduler.Batch, error) {
	id := fmt.Sprintf("%012x", rand.Int64N(1<<48))
	b.uploads.Store(id, true)
	defer b.uploads.Delete(id)
	if err := b.load(ctx, id, cases, options); err != nil {
		_ = b.Delete(context.WithoutCancel(ctx), id) // failing that, it is swept as abandoned
		return scheduler.Batch{}, err
	}
	b.requestReview()
	return b.Batch(ctx, id)
}

func (b *Backend) load(ctx context.Context, id string, cases corpus.Cases, options scheduler.SubmitOptions) error {
	err := b.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO batches (id, name, max_moves, timeout_ns, created_at, round_at, changed_at) VALUES (?1, ?2, ?3, ?4, ?5, ?5, ?5)",
			id, options.Name, options.MaxMoves, int64(options.Timeout), time.Now().UnixMilli())
		return err
	})
	for position, ended := int64(0), false; err == nil && !ended; {
		page, readErr := b.readPage(ctx, cases, options.MaxMoves)
		if ended = errors.Is(readErr, io.EOF); readErr != nil && !ended {
			return readErr
		}
		err = b.write(ctx, func(tx *sql.Tx) error {
			if err := storePage(ctx, tx, id, position, page); err != nil || !ended {
				return err
			}
			_, err := tx.ExecContext(ctx, "UPDATE batches SET files = ?, changed_at = ? WHERE id = ?", wire.EncodeFiles(cases.Files()), time.Now().UnixMilli(), id)
			return err
		})
		position += int64(len(page))
	}
	return b.db.Fail("write to", err)
}

// readPage settles what inspection and the memo can. The last page comes with io.EOF.
func (b *Backend) readPage(ctx context.Context, cases corpus.Cases, maxMoves int) (page []corpus.Answer, err error) {
	var (
		keys  []engine.Key
		turns []engine.Orientation
	)
	for text := 0; len(page) < pageCases && text < pageText; {
		var c corpus.Case
		if c, err = cases.Next(); err != nil {
			break
		}
		answer, form := corpus.Inspect(c)
		page, keys, turns = append(page, answer), append(keys, form.Key), append(turns, form.Orientation)
		text += len(c.ID) + len(c.Invalid)
	}
	if memo := b.Memo(); memo != nil {
		known, _ := memo.Lookup(ctx, keys) // the runner asks again, and warns of a failure
		for i, result := range known {
			if page[i].Status == corpus.Pending {
				page[i].Settle(result, turns[i], maxMoves, corpus.FromMemo)
			}
		}
	}
	return page, err
}

func storePage(ctx context.Context, tx *sql.Tx, id string, first int64, page []corpus.Answer) error {
	if state, err := stateOf(ctx, tx, id); errors.Is(err, scheduler.ErrNotFound) || state == scheduler.Cancelled {
		return scheduler.ErrLoading
	} else if err != nil || len(page) == 0 {
		return err
	}
	if _, err := tx.ExecContext(ctx, "INSERT INTO pages (batch, first, cases) VALUES (?, ?, ?)", id, first, wire.EncodeCases(page)); err != nil {
		return err
	}
	s := sheet{batch: id, first: first, results: make([]result, len(page))}
	for i := range page {
		s.results[i] = resultOf(&page[i])
	}
	return s.write(ctx, tx, counts{})
}
