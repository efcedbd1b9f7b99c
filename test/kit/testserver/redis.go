package testserver

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// A Redis is a private Redis server. Unless its arguments say otherwise it
// saves nothing, so it is empty after every restart.
type Redis struct{ server }

// NewRedis starts a Redis for one test, which takes a few milliseconds.
func NewRedis(tb testing.TB, args ...string) *Redis {
	tb.Helper()
	r, err := StartRedis(args...)
	return adopt(tb, r, err)
}

// StartRedis starts a Redis with extra arguments, such as "--maxmemory", "8mb".
// The caller closes it.
func StartRedis(args ...string) (*Redis, error) {
	return startRedis("", "Ready to accept connections", args)
}

// NewSentinel starts a Sentinel for one test, with these lines of configuration.
func NewSentinel(tb testing.TB, config ...string) *Redis {
	tb.Helper()
	r, err := startRedis(strings.Join(config, "\n"), "+monitor", []string{"--sentinel"})
	return adopt(tb, r, err)
}

func startRedis(config, ready string, args []string) (*Redis, error) {
	program, err := exec.LookPath("redis-server")
	if err != nil {
		program, err = exec.LookPath("valkey-server")
	}
	if err != nil || !supported {
		return nil, fmt.Errorf("redis-server is %w", ErrNotInstalled)
	}
	k, err := newKeeper("redis", "KILL")
	if err != nil {
		return nil, err
	}
	r := &Redis{server{keeper: k, ready: ready}}
	configPath := filepath.Join(r.dir, "redis.conf")
	if err := os.WriteFile(configPath, []byte(config), 0o600); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	r.command = func() *exec.Cmd {
		cmd := exec.Command(program, configPath, "--bind", "127.0.0.1", "--port", r.Port(), "--save", "")
		cmd.Args = append(cmd.Args, args...)
		cmd.SysProcAttr = detached(nil)
		return cmd
	}
	if err := r.startOnFreePort(); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// URL returns the address in the form that --redis takes.
func (r *Redis) URL() string { return "redis://" + r.Addr() + "/0" }

// Port returns the port alone, as REPLICAOF and a Sentinel's configuration take it.
func (r *Redis) Port() string { return strconv.Itoa(r.port) }

// Stop shuts the server down in good order.
func (r *Redis) Stop() { r.end(syscall.SIGTERM) }

// Crash kills the server.
func (r *Redis) Crash() { r.end(syscall.SIGKILL) }

// Wipe kills the server and starts it again, empty.
func (r *Redis) Wipe() error {
	r.Crash()
	return r.Start()
}

// Close ends the server and removes its files.
func (r *Redis) Close() error {
	r.Crash()
	return r.close()
}
