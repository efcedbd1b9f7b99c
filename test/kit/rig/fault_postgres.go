//go:build linux

package rig

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/fangems/fangems/internal/outage"
	"github.com/fangems/fangems/test/kit/testserver"
)

// openReadOnly uses a setting that each session keeps after it has been lifted.
func openReadOnly(ctx context.Context, t *Trial) (func() error, error) {
	operator, err := t.postgres.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	end := func() error {
		defer t.postgres.Reset()
		defer operator.Release()
		_, err := operator.Exec(ctx, "ALTER DATABASE postgres RESET default_transaction_read_only")
		return err
	}
	_, err = operator.Exec(ctx, "ALTER DATABASE postgres SET default_transaction_read_only = on")
	if err == nil {
		_, err = operator.Exec(ctx, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name LIKE 'fangems%'")
	}
	if err != nil {
		return nil, errors.Join(err, end())
	}
	return end, nil
}

type standbyInjection func(ctx context.Context, t *Trial, standby *testserver.Postgres, hold time.Duration) (time.Duration, error)

// withStandby injects a fault while there is a standby, and the workers' URL names both servers.
func withStandby(inject standbyInjection) injection {
	return func(ctx context.Context, t *Trial, hold time.Duration) (time.Duration, error) {
		standby, err := t.Postgres.StartStandby()
		if err != nil {
			return 0, err
		}
		defer standby.Close()
		both := testserver.WithHosts(t.postgresLink.URL, t.postgresLink.proxy.Listen, standby.Addr())
		usual := t.Subject
		t.Subject = usual.With("FANGEMS_POSTGRES=" + both)
		_, err = killAllWorkers(ctx, t, 0)
		t.Subject = usual
		if err != nil {
			return 0, err
		}
		took, err := inject(ctx, t, standby, hold)
		if err != nil {
			return 0, err
		}
		_, err = killAllWorkers(ctx, t, 0) // so that none keeps the standby's address
		return took, err
	}
}

func restartPrimary(ctx context.Context, t *Trial, _ *testserver.Postgres, hold time.Duration) (time.Duration, error) {
	return felt(func(context.Context, *Trial) (func() error, error) {
		t.Postgres.Stop()
		return t.Postgres.Start, nil
	})(ctx, t, hold)
}

// failOverAndBack returns the longer of the two recoveries.
func failOverAndBack(ctx context.Context, t *Trial, standby *testserver.Postgres, hold time.Duration) (time.Duration, error) {
	over, err := t.failOver(ctx, t.Postgres, standby, hold)
	if err != nil {
		return 0, err
	}
	if err := t.Postgres.Follow(standby); err != nil {
		return 0, err
	}
	back, err := t.failOver(ctx, standby, t.Postgres, hold)
	return max(over, back), err
}

// failOver crashes the primary, and times the recovery from the standby's promotion.
// The link moves to the standby, as a floating address would, for the collector's sake.
func (t *Trial) failOver(ctx context.Context, primary, standby *testserver.Postgres, hold time.Duration) (time.Duration, error) {
	primary.Crash()
	if err := t.postgresLink.Redirect(standby.Addr()); err != nil {
		return 0, err
	}
	outage.Sleep(ctx, hold)
	if err := standby.Promote(ctx); err != nil {
		return 0, err
	}
	pool, err := pgxpool.New(ctx, standby.URL())
	if err != nil {
		return 0, err
	}
	t.postgres.Close()
	t.postgres = pool
	return t.recovery(ctx, nil)
}
