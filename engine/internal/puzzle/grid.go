// Package puzzle holds the words that the engine's kernels and searches share:
// grids, moves, and the sets of moves that are worth trying.
package puzzle

// The sizes of the largest board. The sides and the cells include its border.
const (
	MaxShortSide = 18
	MaxLongSide  = 34
	MaxCells     = MaxShortSide * MaxLongSide
	MaxSquares   = (MaxShortSide - 2) * (MaxLongSide - 2)
	MaxCorridor  = MaxLongSide - 2
)

// A Grid is the characters of a valid board, border included.
type Grid struct {
	Cells string // row after row
	Width int
}

// Height is the number of rows.
func (g Grid) Height() int { return len(g.Cells) / g.Width }

// IsGem reports whether a character is '1', '2' or '3'.
func IsGem(c byte) bool { return c-'1' < 3 }
