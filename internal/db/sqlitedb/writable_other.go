//go:build !unix

package sqlitedb

import (
	"fmt"
	"os"
)

func writable(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return fmt.Errorf("it is read-only: %w", err)
	}
	return file.Close()
}
