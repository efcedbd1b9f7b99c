package audit

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/memo/memofile"
	"github.com/fangems/fangems/store"
)

// Imported counts the lines of an import.
type Imported struct {
	Saved   int64
	Known   int64 // the memo knew as much, or more
	Refused int64
}

// Import saves the entries that pass every check and add to the memo's
// knowledge, and reports the faulty ones. Unless trust is set, it proves each by
// a search first. What it saved before an error stays saved.
func (a Auditor) Import(ctx context.Context, lines *memofile.Reader, trust bool) (Imported, error) {
	var counts Imported
	for {
		claims, readErr := readGroup(lines)
		if err := a.importGroup(ctx, claims, trust, &counts); err != nil {
			return counts, err
		}
		if errors.Is(readErr, io.EOF) {
			return counts, nil
		}
		if readErr != nil {
			return counts, readErr
		}
	}
}

func readGroup(lines *memofile.Reader) (claims []claim, err error) {
	// A false entry may have solutions of any length, so a group is bounded by its moves too.
	for moves := 0; len(claims) < groupSize && moves < 8<<20; {
		line, err := lines.Next()
		if err != nil {
			return claims, err
		}
		claims = append(claims, claim{Entry: line.Entry, line: line.Number, fault: line.Fault})
		for _, solution := range line.Entry.Result.Moves {
			moves += len(solution)
		}
	}
	return claims, nil
}

func (a Auditor) importGroup(ctx context.Context, claims []claim, trust bool, counts *Imported) error {
	keys := make([]engine.Key, len(claims))
	for i, c := range claims {
		keys[i] = c.Key
	}
	results, err := a.Memo.Lookup(ctx, keys)
	if err != nil {
		return err
	}
	known := make(map[engine.Key]engine.Result, len(keys))
	for i, key := range keys {
		known[key] = results[i]
		claims[i].search = !trust && claims[i].Result.Improves(results[i])
	}
	if err := a.examine(ctx, claims); err != nil {
		return err
	}

	var accepted []store.Entry
	for _, c := range claims {
		if err := compare(c.Result, known[c.Key]); c.fault == nil && err != nil {
			c.fault = fmt.Errorf("%w by the memo, which 'fangems memo verify --all' can check", err)
		}
		if c.fault != nil {
			counts.Refused++
			a.Report(Fault{Line: c.line, Cause: c.fault})
			continue
		}
		counts.Known++ // unless it is saved below
		if c.Result.Improves(known[c.Key]) {
			known[c.Key] = c.Result
			accepted = append(accepted, c.Entry)
		}
	}
	saved, err := a.Memo.Save(ctx, accepted)
	counts.Saved += int64(saved)
	counts.Known -= int64(saved)
	return err
}
