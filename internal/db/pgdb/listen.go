package pgdb

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
)

// pingAfter is how long a listener waits in silence before it checks its link.
const pingAfter = 3 * time.Second

// ErrPooled says that a pooler stands before Postgres. It may lend the server's
// session to others between statements, and with it the notifications.
var ErrPooled = errors.New("a connection pooler passes on no notifications")

// Listen passes on a channel's payloads until its connection fails. The first
// is an empty one, which marks the start. It returns [ErrPooled] at once behind a pooler.
func (db DB) Listen(ctx context.Context, channel string, notify func(payload string)) error {
	conn, err := pgx.ConnectConfig(ctx, db.Pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if err := subscribe(ctx, conn, channel); err != nil {
		return err
	}
	notify("")
	for {
		quiet, cancel := context.WithTimeout(ctx, pingAfter)
		notice, err := conn.WaitForNotification(quiet)
		cancel()
		if err == nil {
			notify(notice.Payload)
			continue
		}
		if !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
		if err := ping(ctx, conn); err != nil {
			return err
		}
	}
}

func subscribe(ctx context.Context, conn *pgx.Conn, channel string) error {
	ctx, cancel := context.WithTimeout(ctx, CallTimeout)
	defer cancel()
	s, err := sessionOf(ctx, conn)
	if err != nil {
		return err
	}
	if s.pooled {
		return ErrPooled
	}
	_, err = conn.Exec(ctx, "LISTEN "+pgx.Identifier{channel}.Sanitize())
	return err
}

func ping(ctx context.Context, conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, CallTimeout)
	defer cancel()
	return conn.Ping(ctx)
}
