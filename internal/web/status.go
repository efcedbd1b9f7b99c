package web

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"

	"github.com/fangems/fangems/internal/batch"
)

// A statusReply adds what a list of batches cannot otherwise show, since it leaves out their files.
type statusReply struct {
	batch.Status
	Missing map[string]int `json:"missing,omitempty"` // boards that counts promised, by batch
}

func (s *Server) status(x *exchange, _ *query) error {
	ctx := x.request.Context()
	status, err := s.backend.Status(ctx)
	if err != nil {
		return err
	}
	missing, err := s.missing.of(ctx, s.backend, status.Batches)
	if err != nil {
		return err
	}
	return x.replyJSON(http.StatusOK, statusReply{Status: status, Missing: missing})
}

// missingCounts reads the files of each listed batch once. They never change after its loading.
type missingCounts struct {
	known atomic.Pointer[map[string]int]
}

// of leaves out the batches that lack nothing.
func (m *missingCounts) of(ctx context.Context, store Batches, batches []batch.Batch) (map[string]int, error) {
	var before map[string]int
	if known := m.known.Load(); known != nil {
		before = *known
	}
	all := make(map[string]int, len(batches))
	lacking := map[string]int{}
	for _, listed := range batches {
		count, ok := before[listed.ID]
		if !ok && listed.State == batch.Loading {
			continue
		}
		if !ok {
			b, err := store.Batch(ctx, listed.ID)
			if err != nil && !errors.Is(err, batch.ErrNotFound) {
				return nil, err
			}
			count = countMissing(b.Files)
		}
		all[listed.ID] = count
		if count > 0 {
			lacking[listed.ID] = count
		}
	}
	m.known.Store(&all)
	return lacking, nil
}
