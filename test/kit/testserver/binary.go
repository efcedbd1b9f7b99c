package testserver

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

var (
	plainBinary = sync.OnceValues(func() (*binary, error) { return build() })
	raceBinary  = sync.OnceValues(func() (*binary, error) { return build("-race") })
)

// firstEnvironment is as the tests were started with. One that has since moved
// the user's cache folder would otherwise have the program compiled from nothing.
var firstEnvironment = os.Environ()

// A binary holds on to its keeper, whose pipe would close if it were collected.
type binary struct {
	path   string
	keeper *keeper
}

// Binary returns the path of the fangems program as users build it. It is
// built once for all the tests of a package.
func Binary(tb testing.TB) string {
	tb.Helper()
	b, err := plainBinary()
	require(tb, err)
	return b.path
}

// RaceBinary is [Binary] with the race detector, if the test itself has it.
func RaceBinary(tb testing.TB) string {
	tb.Helper()
	info, ok := debug.ReadBuildInfo()
	if !ok || !slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return Binary(tb)
	}
	b, err := raceBinary()
	require(tb, err)
	return b.path
}

func build(flags ...string) (*binary, error) {
	if !supported {
		return nil, fmt.Errorf("a Unix shell is %w", ErrNotInstalled)
	}
	root, err := moduleRoot()
	if err != nil {
		return nil, err
	}
	// The go command reuses a test's result until a file that it read changes.
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && path != root && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	k, err := newKeeper("binary", "KILL")
	if err != nil {
		return nil, err
	}
	b := &binary{path: filepath.Join(k.dir, "fangems"), keeper: k}
	cmd := exec.Command("go", slices.Concat([]string{"build", "-ldflags=-w", "-o", b.path}, flags, []string{"./cmd/fangems"})...)
	cmd.Dir = root
	cmd.Env = slices.Clone(firstEnvironment)
	if !slices.Contains(flags, "-race") {
		cmd.Env = append(cmd.Env, "CGO_ENABLED=0") // as a release is built
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("build fangems: %w\n%s", err, output)
	}
	return b, nil
}
