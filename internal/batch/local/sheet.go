package local

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/cluster/wire"
)

// A result is what became of one case.
type result struct {
	status        corpus.Status
	source        corpus.Source
	moves, reason string
}

func resultOf(a *corpus.Answer) result {
	return result{status: a.Status, source: a.Source, moves: a.Moves, reason: a.Error}
}

func unsearched() result { return result{status: corpus.Pending, source: corpus.FromSearch} }

// A sheet holds the results of one page of cases.
type sheet struct {
	batch   string
	first   int64
	results []result
}

func (s *sheet) end() int64 { return s.first + int64(len(s.results)) }

// Conditions for [readSheet], on the position.
const (
	holding      = "first <= ? ORDER BY first DESC"
	nextPending  = "first >= ? AND pending > 0 ORDER BY first"
	nextFailures = "first >= ? AND failures IS NOT NULL ORDER BY first"
)

// A querier is a connection or a transaction.
type querier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// readSheet returns nil if no sheet meets the condition.
func readSheet(ctx context.Context, q querier, batch, condition string, position int64) (*sheet, error) {
	var (
		s                 = &sheet{batch: batch}
		size              int
		answers, failures []byte
	)
	err := q.QueryRowContext(ctx, "SELECT first, size, answers, failures FROM sheets WHERE batch = ? AND "+condition+" LIMIT 1", batch, position).
		Scan(&s.first, &size, &answers, &failures)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := s.decode(size, answers, failures); err != nil {
		return nil, fmt.Errorf("batch %s, position %d: %w", batch, s.first, err)
	}
	return s, nil
}

func (s *sheet) decode(size int, answers, failures []byte) error {
	if size < 1 || size > pageCases {
		return wire.ErrDamaged
	}
	settled, err := wire.DecodeAnswers(answers)
	var reasons map[int64]string
	if err == nil && failures != nil {
		err = json.Unmarshal(failures, &reasons)
	}
	s.results = make([]result, size)
	for i := range s.results {
		s.results[i] = unsearched()
	}
	put := func(position int64, r result) {
		if position < s.first || position >= s.end() {
			err = wire.ErrDamaged
			return
		}
		s.results[position-s.first] = r
	}
	for _, a := range settled {
		put(a.Position, result{status: a.Status, source: a.Source, moves: a.Moves})
	}
	for position, reason := range reasons {
		put(position, result{status: corpus.GaveUp, source: corpus.FromSearch, reason: reason})
	}
	return err
}

// counts are a sheet's share of its batch's totals.
type counts struct{ total, finished, memoHits, invalid, gaveUp int }

func (s *sheet) count() counts {
	c := counts{total: len(s.results), finished: len(s.results)}
	for _, r := range s.results {
		switch {
		case r.status == corpus.Pending:
			c.finished--
		case r.status == corpus.Invalid:
			c.invalid++
		case r.status == corpus.GaveUp:
			c.gaveUp++
		case r.source == corpus.FromMemo:
			c.memoHits++
		}
	}
	return c
}

// write stores the sheet, and moves its batch's totals on from what the sheet counted before.
func (s *sheet) write(ctx context.Context, tx *sql.Tx, before counts) error {
	settled, reasons := make([]wire.Answer, 0, len(s.results)), map[int64]string{}
	for i, r := range s.results {
		switch position := s.first + int64(i); r.status {
		case corpus.Pending:
		case corpus.GaveUp:
			reasons[position] = r.reason
		default:
			settled = append(settled, wire.Answer{Position: position, Status: r.status, Source: r.source, Moves: r.moves})
		}
	}
	failures, err := json.Marshal(reasons)
	if err != nil {
		return err
	}
	now := s.count()
	if _, err := tx.ExecContext(ctx, `
		INSERT INTO sheets (batch, first, size, pending, failures, answers) VALUES (?, ?, ?, ?, nullif(?, '{}'), ?)
		ON CONFLICT DO UPDATE SET pending = excluded.pending, failures = excluded.failures, answers = excluded.answers`,
		s.batch, s.first, now.total, now.total-now.finished, string(failures), wire.EncodeAnswers(settled)); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `
		UPDATE batches SET total = total + ?, finished = finished + ?, memo_hits = memo_hits + ?,
			invalid = invalid + ?, gave_up = gave_up + ?, changed_at = ? WHERE id = ?`,
		now.total-before.total, now.finished-before.finished, now.memoHits-before.memoHits,
		now.invalid-before.invalid, now.gaveUp-before.gaveUp, time.Now().UnixMilli(), s.batch)
	return err
}

// cases reads the sheet's page, without its results.
func (s *sheet) cases(ctx context.Context, q querier) ([]corpus.Answer, error) {
	var data []byte
	if err := q.QueryRowContext(ctx, "SELECT cases FROM pages WHERE batch = ? AND first = ?", s.batch, s.first).Scan(&data); err != nil {
		return nil, err
	}
	cases, err := wire.DecodeCases(data)
	if err == nil && len(cases) != len(s.results) {
		err = wire.ErrDamaged
	}
	if err != nil {
		return nil, fmt.Errorf("batch %s, position %d: %w", s.batch, s.first, err)
	}
	return cases, nil
}

// answer joins a case of the sheet's page to its result.
func (s *sheet) answer(cases []corpus.Answer, position int64) corpus.Answer {
	a, r := cases[position-s.first], s.results[position-s.first]
	if a.Status, a.Source, a.Moves = r.status, r.source, r.moves; r.status == corpus.GaveUp {
		a.Error = r.reason
	}
	return a
}

// sheetHolding fails with sql.ErrNoRows if the batch is gone or has no such position.
func sheetHolding(ctx context.Context, q querier, batch string, position int64) (*sheet, error) {
	s, err := readSheet(ctx, q, batch, holding, position)
	if err == nil && (s == nil || position >= s.end()) {
		err = sql.ErrNoRows
	}
	return s, err
}
