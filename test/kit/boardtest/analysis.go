package boardtest

import (
	"math/big"
	"strings"

	"github.com/fangems/fangems/engine"
)

// A Plain is an exploration by the plain rules, with no pruning and no kernel.
type Plain struct {
	Boards   []engine.Board // every position; the first is the start
	After    [][]int        // for each, the positions after D, L, R and U; none if it is cleared
	Distance []int          // for each, the length of its shortest solution, or -1
}

// Explore reports false if the board has more than so many positions.
func Explore(b engine.Board, most int) (*Plain, bool) {
	p := &Plain{Boards: []engine.Board{wallUpGemlessRooms(b)}}
	numbers := map[engine.Board]int{p.Boards[0]: 0}
	for from := 0; from < len(p.Boards); from++ {
		p.After = append(p.After, nil)
		if p.Boards[from].Gems() == 0 {
			continue
		}
		for _, move := range [...]string{"D", "L", "R", "U"} {
			board := Play(p.Boards[from], move)
			to, seen := numbers[board]
			if !seen {
				to = len(p.Boards)
				numbers[board] = to
				p.Boards = append(p.Boards, board)
			}
			p.After[from] = append(p.After[from], to)
		}
		if len(p.Boards) > most {
			return nil, false
		}
	}
	p.measure()
	return p, true
}

func wallUpGemlessRooms(b engine.Board) engine.Board {
	grid := make([][]byte, b.Height())
	for r := range grid {
		grid[r] = []byte(strings.Repeat("#", b.Width()))
	}
	var flood func(r, c int)
	flood = func(r, c int) {
		square := b.At(engine.Point{Row: r, Column: c})
		if square == grid[r][c] {
			return
		}
		grid[r][c] = square
		flood(r-1, c)
		flood(r+1, c)
		flood(r, c-1)
		flood(r, c+1)
	}
	for r, row := range b.Rows() {
		for c, square := range row {
			if strings.ContainsRune("123", square) {
				flood(r, c)
			}
		}
	}
	return fromGrid(grid)
}

// measure searches backwards from the cleared positions.
func (p *Plain) measure() {
	before := make([][]int, len(p.Boards))
	p.Distance = make([]int, len(p.Boards))
	var queue []int
	for from, after := range p.After {
		for _, to := range after {
			before[to] = append(before[to], from)
		}
		if after == nil {
			queue = append(queue, from)
		} else {
			p.Distance[from] = -1
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, from := range before[queue[0]] {
			if p.Distance[from] < 0 {
				p.Distance[from] = p.Distance[queue[0]] + 1
				queue = append(queue, from)
			}
		}
	}
}

// Dead counts the positions that can never be cleared.
func (p *Plain) Dead() (dead int) {
	for _, distance := range p.Distance {
		if distance < 0 {
			dead++
		}
	}
	return dead
}

// Next returns the distance after each move from a position, and all 0 if it is cleared.
func (p *Plain) Next(from int) (next [4]int) {
	for move, to := range p.After[from] {
		next[move] = p.Distance[to]
	}
	return next
}

// Answer returns the first shortest solution and the position before each of its moves.
func (p *Plain) Answer() (moves string, path []int) {
	for at := 0; p.Distance[at] > 0; {
		move := 0
		for p.Distance[p.After[at][move]] != p.Distance[at]-1 {
			move++
		}
		moves += "DLRU"[move : move+1]
		path = append(path, at)
		at = p.After[at][move]
	}
	return moves, path
}

// Solutions counts the shortest solutions.
func (p *Plain) Solutions() *big.Int {
	known := map[int]*big.Int{}
	var count func(from int) *big.Int
	count = func(from int) *big.Int {
		if p.Distance[from] == 0 {
			return big.NewInt(1)
		}
		if known[from] == nil {
			known[from] = new(big.Int)
			for _, to := range p.After[from] {
				if p.Distance[to] == p.Distance[from]-1 {
					known[from].Add(known[from], count(to))
				}
			}
		}
		return known[from]
	}
	return count(0)
}
