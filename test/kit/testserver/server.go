package testserver

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// ErrNotInstalled is wrapped by the error for a server that this machine lacks.
var ErrNotInstalled = errors.New("not installed")

// startLimit is generous, since a server may recover a log on a busy machine.
const startLimit = 2 * time.Minute

// An account is a user to run as. nil stands for the current one.
type account struct{ uid, gid int }

func (a *account) give(path string) error {
	if a == nil {
		return nil
	}
	return os.Chown(path, a.uid, a.gid)
}

// A server is one process that can be stopped and started again, on the same
// port and with the same files. Only one goroutine at a time may do so.
type server struct {
	*keeper
	port    int
	command func() *exec.Cmd
	ready   string // what the log says once connections are accepted

	process *os.Process // nil while stopped
	exited  chan struct{}
}

// Addr returns the host and port.
func (s *server) Addr() string { return loopback(s.port) }

// PID returns the ID of the main process, or 0 while it is stopped.
func (s *server) PID() int {
	if !s.running() {
		return 0
	}
	return s.process.Pid
}

// Log returns what the server has written since it last started.
func (s *server) Log() string {
	text, err := os.ReadFile(s.logPath())
	if err != nil {
		return err.Error()
	}
	return string(bytes.TrimSpace(text))
}

// Start starts a stopped server, and waits until it accepts connections.
func (s *server) Start() error {
	if s.running() {
		return nil
	}
	log, err := os.Create(s.logPath())
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := s.command()
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.dir, log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	s.watch(cmd.Process)
	exited := make(chan struct{})
	s.process = cmd.Process
	s.exited = exited
	go func() {
		_ = cmd.Wait() // Servers are killed on purpose, and the log has any other cause.
		s.watch(nil)
		close(exited)
	}()
	for deadline := time.Now().Add(startLimit); s.running() && time.Now().Before(deadline); {
		if strings.Contains(s.Log(), s.ready) {
			return nil
		}
		time.Sleep(5 * time.Millisecond)
	}
	s.end(syscall.SIGKILL)
	return fmt.Errorf("%s did not start:\n%s", cmd.Path, s.Log())
}

// startOnFreePort tries a few ports, since another program may take one first.
func (s *server) startOnFreePort() (err error) {
	for range 5 {
		s.port, err = freePort()
		if err != nil {
			return err
		}
		err = s.Start()
		if err == nil || !strings.Contains(s.Log(), "in use") {
			return err
		}
	}
	return err
}

func (s *server) logPath() string { return filepath.Join(s.dir, "log") }

func (s *server) running() bool {
	select {
	case <-s.exited:
		return false
	default:
		return s.process != nil
	}
}

// end sends a signal, and waits for the process to exit.
func (s *server) end(signal os.Signal) {
	if s.running() {
		_ = s.process.Signal(signal) // It fails only if the process has just exited.
		<-s.exited
	}
}

// FreeAddr returns a loopback address on which nothing listens.
func FreeAddr() (string, error) {
	port, err := freePort()
	return loopback(port), err
}

// givenPorts has a key for each port that freePort has returned.
var givenPorts sync.Map

// freePort picks a new one, below the range that the system hands out. So no
// other server or connection is given the port while its own server is down.
func freePort() (port int, err error) {
	const lowest, highest = 10000, 32000
	for range 100 {
		port = lowest + rand.IntN(highest-lowest)
		if _, given := givenPorts.LoadOrStore(port, true); given {
			continue
		}
		var l net.Listener
		l, err = net.Listen("tcp", loopback(port))
		if err == nil {
			return port, l.Close()
		}
	}
	return 0, fmt.Errorf("find a free port: %w", err)
}

func loopback(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }
