//go:build unix

package testserver

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"
)

func query(t *testing.T, url, sql string) error {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		return err
	}
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), sql)
	return err
}

func TestEachTestHasItsOwnDatabase(t *testing.T) {
	t.Parallel()
	for range 2 {
		require(t, query(t, NewDatabase(t), "CREATE TABLE once ()"))
	}
}

func TestPostgresKeepsItsRowsUntilWiped(t *testing.T) {
	t.Parallel()
	p := NewPostgres(t, PostgresOptions{})
	require(t, query(t, p.URL(), "CREATE TABLE kept ()"))
	for name, end := range map[string]func(){"stop": p.Stop, "crash": p.Crash} {
		end()
		if query(t, p.URL(), "SELECT") == nil {
			t.Fatalf("it still answers after a %s", name)
		}
		require(t, p.Start())
		require(t, query(t, p.URL(), "TABLE kept"))
		if recovered := strings.Contains(p.Log(), "automatic recovery"); recovered != (name == "crash") {
			t.Errorf("log after a %s:\n%s", name, p.Log())
		}
	}
	require(t, p.Wipe())
	require(t, query(t, p.URL(), "CREATE TABLE kept ()"))
}

func TestAFullDiskStopsWritesUntilItIsFreed(t *testing.T) {
	t.Parallel()
	const write = "CREATE TABLE filler AS SELECT generate_series(1, 10000)"
	p := NewPostgres(t, PostgresOptions{DiskSize: 96 << 20})
	require(t, p.FillDisk(t.Context()))
	eventually(t, "writes fail", func() bool { return query(t, p.URL(), write+"; DROP TABLE filler") != nil })
	if p.disk != nil && !strings.Contains(p.Log(), "could not") {
		t.Errorf("log:\n%s", p.Log())
	}
	require(t, p.FreeDisk(t.Context()))
	eventually(t, "writes work", func() bool { return query(t, p.URL(), write) == nil })
}

func eventually(t *testing.T, what string, ok func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !ok(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("still waiting until", what)
		}
	}
}

func TestRedisComesBackEmpty(t *testing.T) {
	t.Parallel()
	r := NewRedis(t)
	client := redis.NewClient(&redis.Options{Addr: r.Addr()})
	defer client.Close()
	require(t, client.Set(t.Context(), "key", 1, 0).Err())
	require(t, r.Wipe())
	if n, err := client.DBSize(t.Context()).Result(); n != 0 || err != nil {
		t.Errorf("%d keys, error %v", n, err)
	}
}

// rerun returns a command that runs one test of this binary as a child.
func rerun(t *testing.T, env ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(append(os.Environ(), "TESTSERVER_CHILD=1"), env...)
	return cmd
}

func TestNothingOutlivesAKilledTest(t *testing.T) {
	t.Parallel()
	r, p := NewRedis(t), NewPostgres(t, PostgresOptions{})
	if os.Getenv("TESTSERVER_CHILD") != "" {
		fmt.Printf("%q %q %q %q\n", r.Addr(), r.dir, p.Addr(), p.dir)
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	child := rerun(t)
	_, err := child.StdinPipe()
	require(t, err)
	stdout, err := child.StdoutPipe()
	require(t, err)
	require(t, child.Start())
	var addrs, dirs [2]string
	_, err = fmt.Fscanf(bufio.NewReader(stdout), "%q %q %q %q\n", &addrs[0], &dirs[0], &addrs[1], &dirs[1])
	require(t, err)
	require(t, child.Process.Kill())
	_ = child.Wait()

	for i, dir := range dirs {
		eventually(t, dir+" is removed", func() bool {
			_, err := os.Stat(dir)
			return os.IsNotExist(err)
		})
		if conn, err := net.Dial("tcp", addrs[i]); err == nil {
			conn.Close()
			t.Errorf("the server of %s still listens", dir)
		}
	}
}

func TestAMissingServerSkipsAloudOrFails(t *testing.T) {
	t.Parallel()
	if os.Getenv("TESTSERVER_CHILD") != "" {
		NewRedis(t)
		return
	}
	output, err := rerun(t, "PATH=", requireVariable+"=").CombinedOutput()
	if want := "skipped " + t.Name() + ": redis-server is not installed"; err != nil || !strings.Contains(string(output), want) {
		t.Errorf("error %v, output %q, want %q", err, output, want)
	}
	output, err = rerun(t, "PATH=", requireVariable+"=1").CombinedOutput()
	if err == nil {
		t.Errorf("passed with a server missing: %q", output)
	}
}
