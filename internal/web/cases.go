package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"iter"
	"maps"
	"math"
	"net/http"
	"slices"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/wire"
)

const (
	defaultPageSize = 50
	maxPageSize     = 500
	maxPageText     = 5 << 20 // more than any one case has
)

// A casePage is some of a batch's cases, with counts over all of them.
type casePage struct {
	Matching int64             `json:"matching"`
	Cases    []json.RawMessage `json:"cases"` // each a line of jsonl, with its board
	tally
}

// A selection filters, sorts and pages. It is a counting sort, of which the
// tally is the first pass, so its memory does not grow with the batch.
type selection struct {
	status        corpus.Status // "" means any
	sort          string
	offset, limit int64
}

func (s *Server) cases(x *exchange, q *query, id string) error {
	want := selection{
		status: corpus.Status(q.choice("status", string(corpus.Solved), string(corpus.Unsolvable), string(corpus.BeyondLimit),
			string(corpus.GaveUp), string(corpus.Pending), string(corpus.Invalid))),
		sort:   q.choice("sort", "case", "length", "-length"),
		offset: int64(q.number("offset", 0, math.MaxInt32)),
		limit:  int64(q.number("limit", defaultPageSize, maxPageSize)),
	}
	if q.err != nil {
		return q.err
	}
	ctx := x.request.Context()
	b, err := s.backend.Batch(ctx, id)
	if err != nil {
		return err
	}
	if b.Kind == wire.Generate {
		return problemf(http.StatusConflict, "the batch generates boards, and has no cases to list: get its answers")
	}
	counts, err := s.tallies.of(ctx, s.backend, b)
	if err != nil {
		return err
	}
	page, ranks := casePage{tally: counts}, want.ranks(counts)
	for _, n := range ranks {
		page.Matching += n
	}
	positions, err := want.locate(s.backend.Outlines(ctx, id), ranks)
	if err != nil {
		return err
	}
	answers, err := s.backend.Pick(ctx, id, positions, maxPageText)
	if errors.Is(err, batch.ErrTooMuchText) {
		return problemf(http.StatusBadRequest, "the ids of these cases come to more than %d MiB: ask for fewer with limit", maxPageText>>20)
	}
	if err != nil {
		return err
	}
	page.Cases, err = withBoards(answers)
	if err != nil {
		return err
	}
	return x.replyJSON(http.StatusOK, page)
}

func (s selection) matches(o batch.Outline) bool { return s.status == "" || o.Status == s.status }

// rank orders cases before their positions do. Those with no solution come last either way.
func (s selection) rank(o batch.Outline) int {
	switch {
	case cmp.Or(s.sort, "case") == "case" || o.Status != corpus.Solved:
		return math.MaxInt
	case s.sort == "length":
		return o.Length
	}
	return -o.Length
}

// ranks returns how many matching cases have each rank.
func (s selection) ranks(counts tally) map[int]int64 {
	ranks := map[int]int64{}
	add := func(o batch.Outline, n int64) {
		if s.matches(o) {
			ranks[s.rank(o)] += n
		}
	}
	for status, n := range counts.Statuses {
		if status != corpus.Solved {
			add(batch.Outline{Status: status}, n)
		}
	}
	for length, n := range counts.Lengths {
		add(batch.Outline{Status: corpus.Solved, Length: length}, n)
	}
	return ranks
}

// locate is the second pass, which stops once the page is full. If the batch
// has moved on since the first, the page may be short.
func (s selection) locate(outlines iter.Seq2[batch.Outline, error], ranks map[int]int64) ([]int64, error) {
	// Each rank that reaches into the page has a span of places in the sorted order.
	type span struct{ next, end int64 }
	spans, total := map[int]*span{}, int64(0)
	for _, rank := range slices.Sorted(maps.Keys(ranks)) {
		if end := total + ranks[rank]; total < s.offset+s.limit && end > s.offset {
			spans[rank] = &span{next: total, end: min(end, s.offset+s.limit)}
		}
		total += ranks[rank]
	}
	if len(spans) == 0 || s.limit == 0 {
		return nil, nil
	}
	positions := slices.Repeat([]int64{-1}, int(s.limit))
	for o, err := range outlines {
		if err != nil {
			return nil, err
		}
		if !s.matches(o) {
			continue
		}
		places := spans[s.rank(o)]
		if places == nil {
			continue
		}
		if places.next >= s.offset {
			positions[places.next-s.offset] = o.Position
		}
		places.next++
		if places.next == places.end {
			delete(spans, s.rank(o))
		}
		if len(spans) == 0 {
			break
		}
	}
	return slices.DeleteFunc(positions, func(position int64) bool { return position < 0 }), nil
}

func withBoards(answers []corpus.Answer) ([]json.RawMessage, error) {
	var text bytes.Buffer
	writer, err := corpus.NewWriter(&text, corpus.WriteOptions{Format: corpus.JSONL, Fields: []corpus.Field{
		corpus.FieldFile, corpus.FieldCase, corpus.FieldID, corpus.FieldStatus, corpus.FieldMoves,
		corpus.FieldLength, corpus.FieldKey, corpus.FieldSource, corpus.FieldError, corpus.FieldBoard,
	}})
	if err != nil {
		return nil, err
	}
	for _, a := range answers {
		if err := writer.Write(a); err != nil {
			return nil, err
		}
	}
	err = writer.Flush()
	lines := make([]json.RawMessage, 0, len(answers))
	for line := range bytes.Lines(text.Bytes()) {
		lines = append(lines, line)
	}
	return lines, err
}
