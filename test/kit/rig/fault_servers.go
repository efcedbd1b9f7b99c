//go:build linux

package rig

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/fangems/fangems/internal/outage"
)

// An outageStart begins an outage, and returns what ends it.
type outageStart func(context.Context, *Trial) (end func() error, err error)

// lasting holds an outage, and times the recovery from its end.
func lasting(begin outageStart) injection {
	return func(ctx context.Context, t *Trial, hold time.Duration) (time.Duration, error) {
		end, err := begin(ctx, t)
		if err != nil {
			return 0, err
		}
		outage.Sleep(ctx, hold)
		if err := end(); err != nil {
			return 0, err
		}
		return t.recovery(ctx, nil)
	}
}

// felt is [lasting], held from when a worker has reported the outage.
func felt(begin outageStart) injection {
	return lasting(func(ctx context.Context, t *Trial) (func() error, error) {
		end, err := begin(ctx, t)
		if err != nil {
			return nil, err
		}
		return end, Until(ctx, "a worker reports the outage", func() bool {
			for _, w := range t.workers {
				if log := w.Stderr.String(); strings.Count(log, " is unavailable") > strings.Count(log, ` is back" after=`) {
					return true
				}
			}
			return false
		})
	})
}

func crashPostgres(_ context.Context, t *Trial) (func() error, error) {
	t.Postgres.Crash()
	return t.Postgres.Start, nil
}

func crashBoth(_ context.Context, t *Trial) (func() error, error) {
	t.Redis.Crash()
	t.Postgres.Crash()
	return func() error { return errors.Join(t.Redis.Start(), t.Postgres.Start()) }, nil
}

func fillPostgres(ctx context.Context, t *Trial) (func() error, error) {
	return func() error { return t.Postgres.FreeDisk(ctx) }, t.Postgres.FillDisk(ctx)
}

func lockPostgres(ctx context.Context, t *Trial) (func() error, error) {
	return func() error { return t.Postgres.SetReadOnly(ctx, false) }, t.Postgres.SetReadOnly(ctx, true)
}

func cut(link func(*Trial) *Link) outageStart {
	return func(_ context.Context, t *Trial) (func() error, error) {
		link(t).Cut()
		return link(t).Mend, nil
	}
}

func silence(link func(*Trial) *Link) outageStart {
	return func(_ context.Context, t *Trial) (func() error, error) {
		link(t).Silence()
		return link(t).Mend, nil
	}
}

func slow(link func(*Trial) *Link, usual time.Duration) outageStart {
	return func(_ context.Context, t *Trial) (func() error, error) {
		link(t).Delay(2 * time.Second)
		return func() error {
			link(t).Delay(usual)
			return nil
		}, nil
	}
}
