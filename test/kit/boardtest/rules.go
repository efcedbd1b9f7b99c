package boardtest

import (
	"slices"
	"strings"

	"github.com/fangems/fangems/engine"
)

// Play returns a board after some moves that are known to be valid.
func Play(b engine.Board, moves string) engine.Board {
	b, err := b.Play(moves)
	if err != nil {
		panic(err)
	}
	return b
}

// HasLoneGem reports whether some room has exactly one gem of some colour.
func HasLoneGem(b engine.Board) bool {
	cells := []byte(strings.Join(b.Rows(), ""))
	var flood func(i int, counts *[256]int)
	flood = func(i int, counts *[256]int) {
		if cells[i] != engine.Wall {
			counts[cells[i]]++
			cells[i] = engine.Wall
			for _, step := range [...]int{-1, 1, -b.Width(), b.Width()} {
				flood(i+step, counts)
			}
		}
	}
	for i := range cells {
		if cells[i] != engine.Wall {
			var counts [256]int
			flood(i, &counts)
			if slices.Contains(counts['1':'4'], 1) {
				return true
			}
		}
	}
	return false
}
