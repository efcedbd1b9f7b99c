package stress

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"time"
)

const (
	// keptOutput is far more bytes than the answers to any test take.
	keptOutput = 64 << 10
	// pipeDelay is how long a child that outlives the program may keep its output open.
	pipeDelay = time.Second
)

// A Program is a solution. It runs with no shell, and its children end with it.
type Program struct {
	Args    []string      // its name first
	Timeout time.Duration // of one run; 0 means none
}

// try returns nil if the program passes the test.
func (p Program) try(ctx context.Context, test Test) (*Failure, error) {
	limited, cancel := withBound(ctx, p.Timeout)
	defer cancel()
	var stdout, stderr capture
	stdout.onFull = cancel
	cmd := exec.CommandContext(limited, p.Args[0], p.Args[1:]...)
	cmd.Stdin = bytes.NewReader(test.Input())
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = pipeDelay

	endGroup, err := startGroup(cmd)
	if err != nil && limited.Err() == nil {
		return nil, fmt.Errorf("start the solution: %w", err)
	}
	if err == nil {
		end := sync.OnceFunc(endGroup)
		context.AfterFunc(limited, end) // or its children would hold up Wait
		err = cmd.Wait()
		end()
	}

	failure := &Failure{Test: test, Kind: Wrong, Stderr: string(stderr.kept)}
	ended := err == nil || errors.Is(err, exec.ErrWaitDelay)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case stdout.full:
		failure.Detail = fmt.Sprintf("it printed more than %d KiB", keptOutput>>10)
	case ended:
		failure.Detail = test.difference(string(stdout.kept))
	case limited.Err() != nil:
		failure.Kind = TooSlow
		failure.Detail = fmt.Sprintf("it did not end within %v", p.Timeout)
	default:
		failure.Kind = Crashed
		failure.Detail = err.Error()
	}
	if failure.Detail == "" {
		return nil, nil
	}
	return failure, nil
}

// A capture keeps the start of what is written to it.
type capture struct {
	kept   []byte
	full   bool
	onFull func() // may be nil
}

func (c *capture) Write(p []byte) (int, error) {
	room := keptOutput - len(c.kept)
	c.kept = append(c.kept, p[:min(room, len(p))]...)
	if len(p) > room {
		c.full = true
		if c.onFull != nil {
			c.onFull()
		}
	}
	return len(p), nil
}
