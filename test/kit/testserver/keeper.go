package testserver

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// keeperScript remembers the last process ID that it reads. Its input ends
// when its owner closes it or dies, whatever the cause. It then stops that
// process with signal $2, and removes folder $1.
const keeperScript = `
trap '' HUP INT TERM
pid=
while read -r line; do pid=$line; done
if [ -n "$pid" ]; then
	kill -CONT "$pid"
	kill -"$2" "$pid"
	tries=100
	while [ $((tries -= 1)) -gt 0 ] && kill -0 "$pid"; do sleep 0.1; done
fi
rm -rf "$1"
`

// A keeper owns a temporary folder, and at most one process that works in it.
// It is a shell, since a program that is killed cannot clean up after itself.
type keeper struct {
	dir   string
	shell *exec.Cmd
	input io.WriteCloser
}

// newKeeper makes the folder. signal names the one that ends the process.
func newKeeper(name, signal string) (*keeper, error) {
	dir, err := os.MkdirTemp("", "fangems-"+name+"-")
	if err != nil {
		return nil, err
	}
	k := &keeper{dir: dir, shell: exec.Command("sh", "-c", keeperScript, "keeper", dir, signal)}
	k.shell.SysProcAttr = detached(nil)
	k.input, err = k.shell.StdinPipe()
	if err == nil {
		err = k.shell.Start()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("start a shell: %w", err), os.Remove(dir))
	}
	return k, nil
}

// watch names the process to stop. With nil there is none.
func (k *keeper) watch(p *os.Process) {
	// A write fails only once the keeper is gone, which close reports.
	if p == nil {
		_, _ = fmt.Fprintln(k.input)
		return
	}
	_, _ = fmt.Fprintln(k.input, p.Pid)
}

func (k *keeper) close() error {
	if err := errors.Join(k.input.Close(), k.shell.Wait()); err != nil {
		return fmt.Errorf("remove %s: %w", k.dir, err)
	}
	return nil
}
