//go:build unix

package stress

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/fangems/fangems/test/kit/boardtest"
)

func TestChildrenEndWithTheProgram(t *testing.T) {
	t.Parallel()
	for name, ending := range map[string]string{"it ends": "echo L", "it is stopped": "wait"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// The child holds this open for as long as it lives.
			fifo := filepath.Join(t.TempDir(), "fifo")
			if err := syscall.Mkfifo(fifo, 0o600); err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			done := make(chan error)
			go func() {
				program := Program{Args: []string{"sh", "-c", `exec 3>"$0"; sleep 3600 & echo >&3; ` + ending, fifo}}
				failure, err := program.try(ctx, Test{{board: boardtest.Must("#####", "#1 1#", "#####"), answer: "L"}})
				if failure != nil {
					err = errors.New(failure.Detail)
				}
				done <- err
			}()
			held, err := os.Open(fifo)
			if err != nil {
				t.Fatal(err)
			}
			defer held.Close()
			if _, err := held.Read(make([]byte, 1)); err != nil {
				t.Fatal(err)
			}
			if ending == "wait" {
				cancel()
			}
			if err := <-done; !errors.Is(err, ctx.Err()) {
				t.Errorf("got %v, want %v", err, ctx.Err())
			}
			if _, err := io.ReadAll(held); err != nil {
				t.Error(err)
			}
		})
	}
}
