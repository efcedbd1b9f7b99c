package bundle

import (
	"testing"

	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/puzzle"
)

// A Lane is what a kernel made of one move.
type Lane struct {
	From, Move              int // the number of the position, and the move from it
	Board                   puzzle.Grid
	Vanished, Cleared, Live bool
	ToTry                   puzzle.MoveSet // if it is live
}

// PlayLanes makes some moves from each position, and settles the bundles in some way.
// The positions have the walls of the board that the player was started on.
func (p *Player) PlayLanes(t *testing.T, positions []puzzle.Grid, toTry []puzzle.MoveSet, settle func(*Bundle)) (lanes []Lane) {
	l := &p.layout
	states := make([]uint64, len(positions)*l.words)
	for i, position := range positions {
		for cell := range len(position.Cells) {
			if word, bit := l.field(cell); l.isSquare(cell) {
				states[i*l.words+word] |= uint64(squareValues[position.Cells[cell]]) << bit
			}
		}
	}
	take := func(bundles []Bundle) error {
		for i := range bundles {
			settle(&bundles[i])
			lanes = append(lanes, bundles[i].readLanes(t)...)
		}
		return nil
	}
	from := &Source{States: &states, ToTry: &toTry}
	if err := p.Expand(t.Context(), Expansion{From: from, End: len(positions), Chosen: AllMoves, Take: take}); err != nil {
		t.Fatal(err)
	}
	return lanes
}

// field is where a state has a square.
func (l *layout) field(cell int) (word, bit int) {
	at := int(l.place[cell])/l.vectorWidth - kernel.RowsAt
	return at / kernel.RowStride, at % kernel.RowStride
}

func (b *Bundle) readLanes(t *testing.T) (lanes []Lane) {
	l := b.layout
	b.Unload()
	hashes := b.Hashes()
	var live [kernel.MaxLanes]uint16
	var listed, toTry [kernel.MaxLanes]puzzle.MoveSet
	for i, lane := range live[:b.List(&live, &listed)] {
		toTry[lane] = listed[i]
	}
	state := make([]uint64, l.words)
	for i, link := range b.Links {
		has := func(v kernel.Vector) bool { return v[i%l.vectorWidth]>>(i/l.vectorWidth)&1 == 1 }
		if !has(b.moving[link.Move()]) && !has(b.live) && !has(b.cleared) {
			continue
		}
		b.Store(state, []uint16{uint16(i)})
		if Hash(state) != hashes[i] {
			t.Fatal("the kernel's hash is not Hash")
		}
		cells := []byte(l.board.Cells)
		for cell := range cells {
			if word, bit := l.field(cell); l.isSquare(cell) {
				cells[cell] = " @?1?2?3"[state[word]>>bit&7]
			}
		}
		lanes = append(lanes, Lane{
			From: int(link.State()), Move: link.Move(), Board: puzzle.Grid{Cells: string(cells), Width: l.board.Width},
			Vanished: has(b.vanished), Cleared: has(b.cleared), Live: has(b.live), ToTry: toTry[i],
		})
	}
	return lanes
}
