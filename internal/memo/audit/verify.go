package audit

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store"
)

// Verified counts the entries of a verification.
type Verified struct {
	Entries  int64
	Searched int64
	Wrong    int64
	Unproved int64 // their searches gave up
}

// A Plan says how far a verification goes.
type Plan struct {
	// Sample entries are searched again, picked at random from the Total that the
	// memo is thought to hold. A Sample as large as the Total takes every entry.
	Sample, Total int64
	// Repair replaces a wrong entry with what its search found, or else deletes it.
	Repair bool
}

// Verify checks every entry's key, form and solutions, and searches a sample again.
func (a Auditor) Verify(ctx context.Context, plan Plan) (Verified, error) {
	var (
		counts Verified
		claims []claim
	)
	wanted, left := plan.Sample, plan.Total
	for entry, readErr := range a.Memo.All(ctx) {
		if readErr != nil {
			return counts, readErr
		}
		// Each entry is picked with the chance that leaves exactly the sample at the end.
		search := plan.Sample >= plan.Total || rand.Int64N(max(left, 1)) < wanted
		left--
		if search {
			wanted--
		}
		claims = append(claims, claim{Entry: entry, search: search})
		if len(claims) == groupSize {
			if err := a.verifyGroup(ctx, claims, plan.Repair, &counts); err != nil {
				return counts, err
			}
			claims = claims[:0]
		}
	}
	err := a.verifyGroup(ctx, claims, plan.Repair, &counts)
	return counts, err
}

func (a Auditor) verifyGroup(ctx context.Context, claims []claim, repair bool, counts *Verified) error {
	if err := a.examine(ctx, claims); err != nil {
		return err
	}
	var (
		wrong     []engine.Key
		corrected []store.Entry
	)
	for _, c := range claims {
		refuted := c.truth.Outcome != engine.Unknown
		counts.Entries++
		if c.search && (c.fault == nil || refuted) {
			counts.Searched++
		}
		if c.fault == nil {
			continue
		}
		a.Report(Fault{Key: c.Key, Cause: c.fault})
		if errors.Is(c.fault, ErrUnproved) {
			counts.Unproved++
			continue
		}
		counts.Wrong++
		wrong = append(wrong, c.Key)
		if refuted {
			corrected = append(corrected, store.Entry{Key: c.Key, Board: c.Board, Result: c.truth, Engine: engine.Version})
		}
	}
	if !repair || len(wrong) == 0 {
		return nil
	}
	if _, err := a.Memo.Delete(ctx, wrong); err != nil {
		return err
	}
	_, err := a.Memo.Save(ctx, corrected)
	return err
}
