//go:build unix

package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAReplacedFileKeepsItsReaders(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file away")
	}
	path := filepath.Join(t.TempDir(), "a.out")
	if err := errors.Join(os.WriteFile(path, nil, 0o640), os.Chown(path, 1234, 5678)); err != nil {
		t.Fatal(err)
	}
	f, err := Create(path)
	if err != nil {
		t.Fatal(err)
	}
	var got syscall.Stat_t
	if err := errors.Join(f.Commit(), syscall.Stat(path, &got)); err != nil || got.Uid != 1234 || got.Gid != 5678 || got.Mode&0o007 != 0 {
		t.Errorf("owner %d, group %d, mode %o: %v", got.Uid, got.Gid, got.Mode, err)
	}
}
