package batch

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

const (
	mostFailures  = 20 // reasons for giving up that a [Batch] lists
	mostNamesakes = 5  // IDs that the error about a shared name lists
)

// A Service is everything that can be done with a store's batches. The public
// scheduler.Cluster documents its methods. It is safe for concurrent use.
type Service struct{ store Store }

// NewService applies the rules of batches to a store.
func NewService(store Store) *Service { return &Service{store: store} }

// Batch describes one batch.
func (s *Service) Batch(ctx context.Context, id string) (Batch, error) {
	r, err := s.find(ctx, id)
	if err != nil {
		return Batch{}, err
	}
	b, err := s.describe(ctx, r)
	if err != nil || !r.Sealed {
		return b, about(id, err)
	}
	input, err := s.store.Input(ctx, r.ID)
	b.Files, b.Warnings = input.Files, input.Warnings
	return b, about(id, err)
}

// Find returns the ID of the batch that has some text as its ID, or else as its name.
func (s *Service) Find(ctx context.Context, idOrName string) (string, error) {
	r, err := s.find(ctx, idOrName)
	if !errors.Is(err, ErrNotFound) {
		return r.ID.String(), err
	}
	records, err := s.store.Records(ctx)
	if err != nil {
		return "", err
	}
	var ids []string
	for _, r := range records {
		if r.Name != "" && r.Name == storableName(idOrName) {
			ids = append(ids, r.ID.String())
		}
	}
	switch len(ids) {
	case 0:
		return "", about(idOrName, ErrNotFound)
	case 1:
		return ids[0], nil
	}
	newest := strings.Join(ids[:min(len(ids), mostNamesakes)], ", ")
	return "", fmt.Errorf("%d batches are named %.40q, so %w; the newest are %s", len(ids), idOrName, ErrAmbiguous, newest)
}

// Batches describes every batch that has no lifetime, newest first.
func (s *Service) Batches(ctx context.Context) ([]Batch, error) {
	records, err := s.store.Records(ctx)
	if err != nil {
		return nil, err
	}
	batches := make([]Batch, len(records))
	for i, r := range records {
		batches[i], err = s.describe(ctx, r)
		if err != nil {
			return nil, err
		}
	}
	return batches, nil
}

// Cancel stops a batch that has not ended, and keeps its answers so far.
func (s *Service) Cancel(ctx context.Context, id string) (Batch, error) {
	r, err := s.find(ctx, id)
	if err == nil && r.Ended == nil {
		err = s.store.Cancel(ctx, r.ID)
	}
	if err != nil {
		return Batch{}, err
	}
	return s.Batch(ctx, id)
}

// RetryOptions change a batch as it is retried.
type RetryOptions struct {
	Timeout *time.Duration // for one board, where 0 means none; nil keeps the batch's
}

// Retry starts a new round if that would change anything, and returns the
// number of cases that are then to be searched.
func (s *Service) Retry(ctx context.Context, id string, options RetryOptions) (int64, error) {
	if options.Timeout != nil && *options.Timeout < 0 {
		return 0, errors.New("a timeout cannot be negative")
	}
	r, err := s.find(ctx, id)
	if err != nil {
		return 0, err
	}
	if !r.Sealed {
		return 0, about(id, ErrLoading)
	}
	newTimeout := r.Ended == nil && options.Timeout != nil && *options.Timeout != r.Limits.Timeout
	if r.GaveUp == 0 && !r.Cancelled && !newTimeout {
		return 0, nil
	}
	pending, err := s.store.Reopen(ctx, r.ID, options.Timeout)
	return pending, about(id, err)
}

// Delete stops a batch and forgets it.
func (s *Service) Delete(ctx context.Context, id string) error {
	r, err := s.find(ctx, id)
	if err != nil {
		return err
	}
	return about(id, s.store.Delete(ctx, r.ID))
}

func (s *Service) find(ctx context.Context, id string) (Record, error) {
	number, err := ParseID(id)
	if err != nil {
		return Record{}, about(id, err)
	}
	r, err := s.store.Record(ctx, number)
	return r, about(id, err)
}

func (s *Service) describe(ctx context.Context, r Record) (b Batch, err error) {
	b = r.summary()
	if r.GaveUp > 0 {
		b.Failures, err = s.store.Failures(ctx, r.ID, mostFailures)
	}
	return b, err
}

// about names the batch in an error that is about it rather than about the store.
func about(id string, err error) error {
	if errors.Is(err, ErrNotFound) || errors.Is(err, ErrLoading) {
		return fmt.Errorf("batch %.40q: %w", id, err)
	}
	return err
}
