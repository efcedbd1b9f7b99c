// Package boardtest makes seeded random boards, for tests and benchmarks.
package boardtest

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/fangems/fangems/engine"
)

// A Family draws one board.
type Family func(*rand.Rand) engine.Board

// Boards draws count boards. The same seed gives the same boards.
func Boards(family Family, count int, seed uint64) []engine.Board {
	rng := rand.New(rand.NewPCG(seed, 0))
	boards := make([]engine.Board, count)
	for i := range boards {
		boards[i] = family(rng)
	}
	return boards
}

// Judge draws any size that the judge allows, with the densities of its published cases.
func Judge(rng *rand.Rand) engine.Board {
	height, width := between(rng, 4, 12), between(rng, 5, 20)
	area := (height - 2) * (width - 2)
	gems := anyColours(rng, max(2, share(rng, area, 0.12, 0.28)))
	return scatter(rng, height, width, gems, share(rng, area, 0.04, 0.14), share(rng, area, 0, 0.08))
}

// Level draws boards like the video game's levels, so small that overheads show.
func Level(rng *rand.Rand) engine.Board {
	height, width := between(rng, 6, 9), between(rng, 6, 8)
	var gems strings.Builder
	for _, colour := range "123"[:between(rng, 1, 2)] {
		gems.WriteString(strings.Repeat(string(colour), between(rng, 2, 4)))
	}
	return scatter(rng, height, width, gems.String(), share(rng, (height-2)*(width-2), 0.15, 0.3), between(rng, 0, 1))
}

// Dense draws crowded boards of the judge's full size, with up to millions of states.
func Dense(rng *rand.Rand) engine.Board {
	return scatter(rng, 12, 20, anyColours(rng, between(rng, 30, 60)), between(rng, 10, 30), between(rng, 10, 40))
}

// Huge draws crowded boards of the largest size, which take seconds each.
func Huge(rng *rand.Rand) engine.Board {
	gems := anyColours(rng, between(rng, 100, 160))
	return scatter(rng, engine.MaxShortSide, engine.MaxLongSide, gems, between(rng, 40, 80), between(rng, 20, 60))
}

// Wild draws boards that keep none of the judge's promises: any valid size up
// to height × width either way round, any density, sealed rooms, touching gems.
func Wild(height, width int) Family {
	return func(rng *rand.Rand) engine.Board {
		h, w := between(rng, 3, height), between(rng, 3, width)
		if rng.IntN(2) == 0 {
			h, w = w, h
		}
		walls, pieces := 0.45*rng.Float64()*rng.Float64(), rng.Float64()
		kinds := []string{"1", "11@", "12", "1122@", "123", "112233@", "123@@@"}[rng.IntN(7)]
		grid := emptyGrid(h, w)
		for _, row := range grid[1 : h-1] {
			for c := 1; c < w-1; c++ {
				if rng.Float64() < walls {
					row[c] = engine.Wall
				} else if rng.Float64() < pieces {
					row[c] = kinds[rng.IntN(len(kinds))]
				}
			}
		}
		return fromGrid(grid)
	}
}

// Must makes a board from rows that are known to be valid.
func Must(rows ...string) engine.Board {
	board, err := engine.NewBoard(rows...)
	if err != nil {
		panic(err)
	}
	return board
}

// Disguises returns the board in each orientation with each naming of its colours.
func Disguises(b engine.Board) []engine.Board {
	var all []engine.Board
	for _, names := range []string{"123", "132", "213", "231", "312", "321"} {
		rename := strings.NewReplacer("1", names[:1], "2", names[1:2], "3", names[2:])
		renamed := Must(strings.Split(rename.Replace(b.String()), "\n")...)
		for o := range engine.Orientation(engine.Orientations) {
			all = append(all, renamed.Orient(o))
		}
	}
	return all
}

// scatter puts each piece on the first free square of a shuffled list, but no
// gem beside its own colour. A piece that finds no square is left out.
func scatter(rng *rand.Rand, height, width int, gems string, walls, flyers int) engine.Board {
	grid := emptyGrid(height, width)
	free := rng.Perm((height - 2) * (width - 2))
	for _, piece := range []byte(gems + strings.Repeat("#", walls) + strings.Repeat("@", flyers)) {
		for i, square := range free {
			r, c := 1+square/(width-2), 1+square%(width-2)
			around := []byte{grid[r-1][c], grid[r+1][c], grid[r][c-1], grid[r][c+1]}
			if piece == engine.Wall || piece == engine.Flyer || bytes.IndexByte(around, piece) < 0 {
				grid[r][c], free = piece, append(free[:i], free[i+1:]...)
				break
			}
		}
	}
	return fromGrid(grid)
}

func emptyGrid(height, width int) [][]byte {
	grid := make([][]byte, height)
	for r := range grid {
		grid[r] = bytes.Repeat([]byte{engine.Wall}, width)
		for c := 1; r > 0 && r < height-1 && c < width-1; c++ {
			grid[r][c] = engine.Floor
		}
	}
	return grid
}

func fromGrid(grid [][]byte) engine.Board {
	rows := make([]string, len(grid))
	for r, row := range grid {
		rows[r] = string(row)
	}
	return Must(rows...)
}

func anyColours(rng *rand.Rand, n int) string {
	gems := make([]byte, n)
	for i := range gems {
		gems[i] = "123"[rng.IntN(3)]
	}
	return string(gems)
}

func between(rng *rand.Rand, least, most int) int { return least + rng.IntN(most-least+1) }

func share(rng *rand.Rand, area int, least, most float64) int {
	// The conversion forbids a fused multiply-add, which would round differently on Arm.
	return int(math.Round(float64(area) * (least + float64((most-least)*rng.Float64()))))
}

// Endless returns a board that no machine can finish with --max-moves 0. It
// has the largest size, and its states about double with every move. A flyer
// parts two gems in a room of their own, so no lucky solution ends the search.
func Endless() engine.Board {
	rng := rand.New(rand.NewPCG(1, 0))
	const squares = "                ###@@@123"
	rows := make([]string, engine.MaxShortSide)
	for r := range rows {
		row := []byte(strings.Repeat("#", engine.MaxLongSide))
		for c := 1; r > 0 && r < len(rows)-1 && c < len(row)-1; c++ {
			row[c] = squares[rng.IntN(len(squares))]
		}
		rows[r] = string(row)
	}
	rows[1] = "#1@1#" + rows[1][5:]
	rows[2] = "#####" + rows[2][5:]
	return Must(rows...)
}
