package bundle

import (
	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/puzzle"
)

// A Lane is what a kernel made of one move.
type Lane struct {
	Board                   puzzle.Grid
	Vanished, Cleared, Live bool
	Stranded                [2]bool // horizontally, vertically
}

// PlayLanes makes moves[i] on positions[i], all in one bundle. The positions
// have the walls of start, and the moves are in alphabetical order.
func (p *Player) PlayLanes(start puzzle.Grid, positions []puzzle.Grid, moves string) []Lane {
	p.use(p.widest, start)
	l := &p.layout
	width := p.widest.Width
	field := func(cell int) (word, bit int) {
		at := int(l.place[cell])/width - kernel.RowsAt
		return at / kernel.RowStride, at % kernel.RowStride
	}

	states := make([]uint64, len(positions)*l.words)
	var lists [4][]puzzle.Link
	for i, position := range positions {
		for cell := range len(position.Cells) {
			if word, bit := field(cell); l.place[cell] != kernel.WallAt {
				states[i*l.words+word] |= uint64(squareValues[position.Cells[cell]]) << bit
			}
		}
		move := int(puzzle.MoveCodes[moves[i]] - 1)
		lists[move] = append(lists[move], puzzle.NewLink(uint32(i), move))
	}
	b := p.Play(states, lists)
	b.Settle()
	b.LookAhead()
	b.Unload()
	hashes := b.Hashes()

	lanes := make([]Lane, len(positions))
	for i := range lanes {
		state := make([]uint64, l.words)
		cells := []byte(start.Cells)
		for w := range state {
			state[w] = b.row(w)[i]
		}
		if Hash(state) != hashes[i] {
			panic("the kernel's hash is not Hash")
		}
		for cell := range cells {
			if word, bit := field(cell); l.place[cell] != kernel.WallAt {
				cells[cell] = " @?1?2?3"[state[word]>>bit&7]
			}
		}
		has := func(v kernel.Vector) bool { return v[i%width]>>(i/width)&1 == 1 }
		lanes[i] = Lane{
			Board:    puzzle.Grid{Cells: string(cells), Width: start.Width},
			Vanished: has(b.vanished), Cleared: has(b.cleared), Live: has(b.live),
			Stranded: [2]bool{has(b.stranded[puzzle.Horizontal]), has(b.stranded[puzzle.Vertical])},
		}
	}
	return lanes
}
