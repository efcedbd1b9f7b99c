package testserver

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
)

// PostgresOptions set up a Postgres. The zero value suits tests.
type PostgresOptions struct {
	// Durable keeps Postgres's own defaults. Otherwise it never waits for the
	// disk, which loses nothing in a Crash, since the machine stays up.
	Durable bool
	// Settings are further server settings, such as "shared_buffers=256MB".
	Settings []string
	// DiskSize, if set, keeps the data on a disk in memory of so many bytes,
	// for [Postgres.FillDisk]. An empty server takes about 40 MiB.
	DiskSize int64
}

// A Postgres is a private Postgres server.
type Postgres struct {
	server
	programs string // the folder of initdb and postgres
	options  PostgresOptions
	owner    *account // nil for the current user
	password string
	disk     *disk // nil if the data is in the keeper's folder
}

// sharedPostgres lives as long as the test binary. Its keeper then removes it.
var sharedPostgres = sync.OnceValues(func() (*Postgres, error) {
	return StartPostgres(PostgresOptions{Settings: []string{"max_connections=500"}})
})

// NewDatabase returns the URL of an empty database for one test, on a server
// that the package's tests share.
func NewDatabase(tb testing.TB) string {
	tb.Helper()
	p, err := sharedPostgres()
	require(tb, err)
	url, err := p.CreateDatabase(tb.Context())
	require(tb, err)
	return url
}

// NewPostgres starts a Postgres for a test that stops or crashes it, which
// takes about a second. Other tests use [NewDatabase].
func NewPostgres(tb testing.TB, options PostgresOptions) *Postgres {
	tb.Helper()
	p, err := StartPostgres(options)
	return adopt(tb, p, err)
}

// StartPostgres starts a Postgres. The caller closes it.
func StartPostgres(options PostgresOptions) (*Postgres, error) {
	return startPostgres(options, rand.Text(), (*Postgres).initialise)
}

// startPostgres starts a server on the data that fill puts in its folder.
func startPostgres(options PostgresOptions, password string, fill func(*Postgres) error) (*Postgres, error) {
	programs, ok := findPostgres()
	if !ok || !supported {
		return nil, fmt.Errorf("postgres is %w", ErrNotInstalled)
	}
	owner, err := unprivileged()
	if err != nil {
		return nil, err
	}
	k, err := newKeeper("postgres", "QUIT")
	if err != nil {
		return nil, err
	}
	p := &Postgres{
		server:   server{keeper: k, ready: "database system is ready to accept"},
		programs: programs, options: options, owner: owner, password: password,
	}
	p.command = func() *exec.Cmd {
		cmd := p.program("postgres", "-D", p.dataDir(), "-p", strconv.Itoa(p.port))
		for _, setting := range options.settings() {
			cmd.Args = append(cmd.Args, "-c", setting)
		}
		return cmd
	}
	if err := p.startFresh(fill); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func (p *Postgres) startFresh(fill func(*Postgres) error) (err error) {
	if err := p.owner.give(p.dir); err != nil {
		return err
	}
	if p.options.DiskSize > 0 {
		p.disk, err = mountDisk(p.dir, p.options.DiskSize, p.owner)
		if err != nil && !errors.Is(err, errNoDisk) {
			return err
		}
	}
	if err := fill(p); err != nil {
		return err
	}
	return p.startOnFreePort()
}

func (o PostgresOptions) settings() []string {
	settings := []string{"listen_addresses=127.0.0.1", "unix_socket_directories="}
	if !o.Durable {
		settings = append(settings, "fsync=off", "full_page_writes=off", "shared_buffers=64MB")
	}
	return append(settings, o.Settings...)
}

// findPostgres takes the programs beside the first initdb on PATH, which is how
// to test another version. It also looks where Debian, Red Hat and Homebrew
// keep them, which is outside PATH.
func findPostgres() (dir string, ok bool) {
	if path, err := exec.LookPath("initdb"); err == nil {
		path, err = filepath.EvalSymlinks(path)
		if err == nil {
			return filepath.Dir(path), true
		}
	}
	for _, pattern := range []string{"/usr/lib/postgresql/*", "/usr/pgsql-*", "/opt/homebrew/opt/postgresql*", "/usr/local/opt/postgresql*"} {
		if found, _ := filepath.Glob(pattern + "/bin/initdb"); len(found) > 0 {
			return filepath.Dir(slices.Max(found)), true
		}
	}
	return "", false
}

// PostgresProgram returns the path of a program such as pg_dump, of the servers' own version.
func PostgresProgram(tb testing.TB, name string) string {
	tb.Helper()
	programs, ok := findPostgres()
	if !ok {
		Missing(tb, "postgres")
	}
	return filepath.Join(programs, name)
}

func (p *Postgres) dataDir() string {
	if p.disk != nil {
		return filepath.Join(p.disk.dir, "data")
	}
	return filepath.Join(p.dir, "data")
}

func (p *Postgres) program(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(p.programs, name), args...)
	cmd.Dir = p.dir
	cmd.SysProcAttr = detached(p.owner)
	cmd.Env = []string{"LC_ALL=C", "PATH=" + os.Getenv("PATH")}
	return cmd
}

func (p *Postgres) initialise() error {
	passwordFile := filepath.Join(p.dir, "password")
	if err := os.WriteFile(passwordFile, []byte(p.password), 0o600); err != nil {
		return err
	}
	if err := p.owner.give(passwordFile); err != nil {
		return err
	}
	return p.runTool("initdb", "--pgdata", p.dataDir(), "--username", "fangems", "--pwfile", passwordFile,
		"--auth", "scram-sha-256", "--encoding", "UTF8", "--no-locale", "--no-sync")
}

// runTool runs one of Postgres's programs in the server's folder, while the server is stopped.
func (p *Postgres) runTool(name string, args ...string) error {
	var output strings.Builder
	cmd := p.program(name, args...)
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		return err
	}
	p.watch(cmd.Process)
	defer p.watch(nil)
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("%s: %w\n%s", name, err, &output)
	}
	return nil
}

// URL returns the address of the server's first database, in the form that
// --postgres takes. It holds a random password.
func (p *Postgres) URL() string { return p.url("postgres") }

func (p *Postgres) url(database string) string {
	return "postgres://fangems:" + p.password + "@" + p.Addr() + "/" + database + "?sslmode=disable"
}

// CreateDatabase returns the URL of a new, empty database.
func (p *Postgres) CreateDatabase(ctx context.Context) (string, error) {
	name := "test_" + strings.ToLower(rand.Text())
	return p.url(name), p.exec(ctx, "CREATE DATABASE "+name)
}

func (p *Postgres) exec(ctx context.Context, statements ...string) error {
	conn, err := pgx.Connect(ctx, p.URL())
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	for _, statement := range statements {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return fmt.Errorf("%s: %w", statement, err)
		}
	}
	return nil
}

// PIDs returns the IDs of the main process and, on Linux, of its children.
func (p *Postgres) PIDs() []int {
	pid := p.PID()
	if pid == 0 {
		return nil
	}
	pids := []int{pid}
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", pid))
	for field := range strings.FieldsSeq(string(children)) {
		if child, err := strconv.Atoi(field); err == nil {
			pids = append(pids, child)
		}
	}
	return pids
}

// Stop shuts the server down in good order, without waiting for its clients.
func (p *Postgres) Stop() { p.end(syscall.SIGINT) }

// Crash kills the server, so that it has to replay its log when it starts.
// The main process gets to free the shared memory, which nothing else would.
func (p *Postgres) Crash() {
	for i, pid := range p.PIDs() {
		if child, err := os.FindProcess(pid); err == nil && i > 0 {
			_ = child.Kill() // It may have exited already.
			_ = child.Release()
		}
	}
	p.end(syscall.SIGQUIT)
}

// Wipe kills the server and starts it again with only an empty first database.
func (p *Postgres) Wipe() error {
	p.Crash()
	if err := os.RemoveAll(p.dataDir()); err != nil {
		return err
	}
	if err := p.initialise(); err != nil {
		return err
	}
	return p.Start()
}

// Close ends the server and removes its files.
func (p *Postgres) Close() error {
	p.end(syscall.SIGQUIT)
	if p.disk != nil {
		p.disk.unmount()
	}
	return p.close()
}
