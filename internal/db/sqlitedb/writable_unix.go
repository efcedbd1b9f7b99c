//go:build unix

package sqlitedb

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// writable does not open the file, since closing it again would drop every lock
// that this process holds on it.
func writable(path string) error {
	if err := unix.Access(path, unix.W_OK); err != nil {
		return fmt.Errorf("it is read-only: %w", err)
	}
	return nil
}
