package testserver

import (
	"context"
	"os"
	"strings"
	"testing"
)

// NewStandby starts a standby that streams from the server.
func (p *Postgres) NewStandby(tb testing.TB) *Postgres {
	tb.Helper()
	standby, err := p.StartStandby()
	return adopt(tb, standby, err)
}

// StartStandby starts a standby that streams from the server. The caller closes it.
func (p *Postgres) StartStandby() (*Postgres, error) {
	return startPostgres(p.options, p.password, func(s *Postgres) error { return s.copyFrom(p) })
}

// Follow throws the server's data away, and starts it again as a standby of another.
func (p *Postgres) Follow(primary *Postgres) error {
	p.Crash()
	if err := os.RemoveAll(p.dataDir()); err != nil {
		return err
	}
	if err := p.copyFrom(primary); err != nil {
		return err
	}
	return p.Start()
}

func (p *Postgres) copyFrom(primary *Postgres) error {
	return p.runTool("pg_basebackup", "--dbname", primary.URL(), "--pgdata", p.dataDir(),
		"--write-recovery-conf", "--checkpoint", "fast", "--no-sync", "--no-manifest")
}

// Promote makes a standby the primary, and waits until it takes writes.
func (p *Postgres) Promote(ctx context.Context) error { return p.exec(ctx, "SELECT pg_promote()") }

// WithHosts puts some hosts and ports in the place of a URL's own.
func WithHosts(url string, addrs ...string) string {
	user, rest, _ := strings.Cut(url, "@")
	_, database, _ := strings.Cut(rest, "/")
	return user + "@" + strings.Join(addrs, ",") + "/" + database
}
