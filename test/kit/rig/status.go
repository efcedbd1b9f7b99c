//go:build linux

package rig

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/fangems/fangems/scheduler"
)

// Enqueue submits a batch, and returns its ID.
func (p Program) Enqueue(ctx context.Context, args ...string) (string, error) {
	id, err := p.Output(ctx, append([]string{"enqueue"}, args...)...)
	return strings.TrimSuffix(id, "\n"), err
}

// Status returns what status says of the cluster.
func (p Program) Status(ctx context.Context) (scheduler.Status, error) {
	return decodeOutput[scheduler.Status](ctx, p, "status", "--json")
}

// Batch returns what status says of a batch.
func (p Program) Batch(ctx context.Context, id string) (scheduler.Batch, error) {
	return decodeOutput[scheduler.Batch](ctx, p, "status", "--json", id)
}

func decodeOutput[T any](ctx context.Context, p Program, args ...string) (value T, err error) {
	text, err := p.Output(ctx, args...)
	if err == nil {
		err = json.Unmarshal([]byte(text), &value)
	}
	return value, err
}
