//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner gives a file the owner and the group of the one that it replaces,
// as far as this user may. It reports whether the group is the same.
func copyOwner(file *os.File, old fs.FileInfo) bool {
	owner := old.Sys().(*syscall.Stat_t)
	return file.Chown(int(owner.Uid), int(owner.Gid)) == nil || file.Chown(-1, int(owner.Gid)) == nil
}
