package cluster

import (
	"context"
	"slices"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster/ledger"
)

// batchStore is the cluster as a [batch.Store]. It is the ledger, but for the
// changes that concern Redis too.
type batchStore struct {
	*ledger.Ledger
	client *Client
}

func (c *Client) store() batchStore { return batchStore{Ledger: c.ledger, client: c} }

func (s batchStore) Cancel(ctx context.Context, id batch.ID) error {
	err := s.Ledger.Cancel(ctx, id)
	if err == nil {
		s.withdraw(ctx)
	}
	return err
}

func (s batchStore) Delete(ctx context.Context, id batch.ID) error {
	wasLive, err := s.Ledger.Delete(ctx, id)
	if wasLive {
		s.withdraw(ctx)
	}
	return err
}

// withdraw drops the tasks of a batch that has just been stopped, unless a
// dispatcher is up to do so. If it fails, the next dispatcher will.
func (s batchStore) withdraw(ctx context.Context) {
	workers, err := s.Workers(ctx, 2*ledger.BeatInterval)
	if err == nil && !slices.ContainsFunc(workers, func(w ledger.Worker) bool { return w.Dispatching }) {
		err = s.client.dispatcher().Withdraw(ctx)
	}
	if err != nil {
		s.client.log.Debug("a stopped batch's tasks are left to the next dispatcher", "error", err)
	}
}
