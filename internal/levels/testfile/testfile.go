// Package testfile writes boards in the judge's exact format.
package testfile

import (
	"fmt"

	"github.com/fangems/fangems/engine"
)

// AppendCount appends the first line of a file of so many boards.
func AppendCount(text []byte, boards int) []byte { return fmt.Appendf(text, "%d\n", boards) }

// AppendBoard appends a board's size, its rows, and the line that is to be ignored.
func AppendBoard(text []byte, b engine.Board, ignored string) []byte {
	return fmt.Appendf(text, "%d %d\n%s\n%s\n", b.Height(), b.Width(), b.String(), ignored)
}
