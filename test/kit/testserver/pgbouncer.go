package testserver

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// A PgBouncer is a private connection pooler before one database.
type PgBouncer struct {
	server
	database *url.URL
	secret   string // of its user
}

// NewPgBouncer starts a pooler for one test.
func NewPgBouncer(tb testing.TB, databaseURL, settings string) *PgBouncer {
	tb.Helper()
	b, err := StartPgBouncer(databaseURL, settings)
	return adopt(tb, b, err)
}

// StartPgBouncer starts a pooler for the database at a URL. The settings are
// lines of its [pgbouncer] section, and those that say where it listens and
// keeps its users are overruled. The caller closes it.
func StartPgBouncer(databaseURL, settings string) (*PgBouncer, error) {
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer")
	}
	if err != nil {
		return nil, fmt.Errorf("pgbouncer is %w", ErrNotInstalled)
	}
	database, err := url.Parse(databaseURL)
	if err != nil {
		return nil, err
	}
	secret, err := scramSecret(databaseURL)
	if err != nil {
		return nil, err
	}
	owner, err := unprivileged()
	if err != nil {
		return nil, err
	}
	k, err := newKeeper("pgbouncer", "KILL")
	if err != nil {
		return nil, err
	}
	b := &PgBouncer{server: server{keeper: k, ready: "process up"}, database: database, secret: secret}
	b.command = func() *exec.Cmd {
		cmd := exec.Command(program, "pgbouncer.ini")
		cmd.SysProcAttr = detached(owner)
		cmd.Err = b.configure(settings, owner) // for the port of this try
		return cmd
	}
	if err := b.startOnFreePort(); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// scramSecret is what Postgres keeps of the user's password. Given the password
// itself, PgBouncer derives this at each login, and many at once overwhelm it.
func scramSecret(databaseURL string) (secret string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	conn, err := pgx.Connect(ctx, databaseURL)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	err = conn.QueryRow(ctx, "SELECT rolpassword FROM pg_authid WHERE rolname = current_user").Scan(&secret)
	return secret, err
}

func (b *PgBouncer) configure(settings string, owner *account) error {
	files := map[string]string{
		"users": fmt.Sprintf("%q %q\n", b.database.User.Username(), b.secret),
		"pgbouncer.ini": strings.Join([]string{
			"[databases]",
			fmt.Sprintf("* = host=%s port=%s", b.database.Hostname(), b.database.Port()),
			"[pgbouncer]",
			settings,
			"listen_addr = 127.0.0.1",
			fmt.Sprint("listen_port = ", b.port),
			"unix_socket_dir =",
			"auth_file = users\n",
		}, "\n"),
	}
	for name, text := range files {
		path := filepath.Join(b.dir, name)
		if err := errors.Join(os.WriteFile(path, []byte(text), 0o600), owner.give(path)); err != nil {
			return err
		}
	}
	return owner.give(b.dir)
}

// URL returns the address of the database by way of the pooler.
func (b *PgBouncer) URL() string { return WithHosts(b.database.String(), b.Addr()) }

// Close ends the pooler and removes its files.
func (b *PgBouncer) Close() error {
	b.end(syscall.SIGKILL)
	return b.close()
}
