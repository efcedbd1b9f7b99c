package testserver

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// errNoDisk is the error where users may not mount a file system of their own.
var errNoDisk = errors.New("cannot mount a private file system")

const diskScript = `mount -t tmpfs -o "size=$2,mode=0700" disk "$1" && echo mounted && read -r _`

// A disk is a small file system in memory, which can really be filled. It is
// mounted in the namespace of a shell and reached through that shell's root, so
// it needs no privilege, and vanishes with the shell when its owner dies.
type disk struct {
	dir   string
	shell *exec.Cmd
	input io.Closer
}

func mountDisk(over string, size int64, owner *account) (*disk, error) {
	shell := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c", diskScript, "disk", over, strconv.FormatInt(size, 10))
	shell.Dir = "/"
	shell.SysProcAttr = detached(owner)
	input, err := shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := shell.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := shell.Start(); err != nil {
		return nil, errNoDisk
	}
	d := &disk{dir: fmt.Sprintf("/proc/%d/root%s", shell.Process.Pid, over), shell: shell, input: input}
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		d.unmount()
		return nil, errNoDisk
	}
	return d, nil
}

func (d *disk) ballast() string { return filepath.Join(d.dir, "ballast") }

// fill takes all the free space, as the disk's owner, the only user it knows.
func (d *disk) fill() error {
	cmd := exec.Command("cp", "--sparse=never", "/dev/zero", d.ballast())
	cmd.Dir = "/"
	cmd.SysProcAttr = d.shell.SysProcAttr
	cmd.Env = []string{"LC_ALL=C"}
	output, err := cmd.CombinedOutput()
	if !bytes.Contains(bytes.ToLower(output), []byte(syscall.ENOSPC.Error())) {
		return fmt.Errorf("fill a disk: %w: %s", err, output)
	}
	return nil
}

func (d *disk) free() error { return os.Truncate(d.ballast(), 0) }

func (d *disk) unmount() {
	d.input.Close()
	_ = d.shell.Wait() // Its last command fails at the end of its input.
}

// FillDisk fills the disk of a Postgres that has a DiskSize. Where none could
// be mounted, it does what hosted servers do when theirs fills: see [Postgres.SetReadOnly].
func (p *Postgres) FillDisk(ctx context.Context) error {
	if p.disk == nil {
		return p.SetReadOnly(ctx, true)
	}
	return p.disk.fill()
}

// FreeDisk undoes [Postgres.FillDisk], and starts the server if it died of it.
func (p *Postgres) FreeDisk(ctx context.Context) error {
	if p.disk == nil {
		return p.SetReadOnly(ctx, false)
	}
	if err := p.disk.free(); err != nil {
		return err
	}
	if strings.Contains(p.Log(), "PANIC") {
		p.Crash()
	}
	return p.Start()
}

// SetReadOnly makes every session refuse to write, or accept writes again.
func (p *Postgres) SetReadOnly(ctx context.Context, on bool) error {
	return p.exec(ctx, fmt.Sprint("ALTER SYSTEM SET default_transaction_read_only = ", on), "SELECT pg_reload_conf()")
}
