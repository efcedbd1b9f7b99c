package engine

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math/bits"

	"github.com/fangems/fangems/engine/internal/puzzle"
)

// keyTag opens the hashed text. Stored data depends on every key, so neither
// it nor the canonical form can change without a migration.
const keyTag = "fangems/1\x00"

// A Key names a puzzle: the first 128 bits of the SHA-256 of a version tag and
// the binary form of the canonical board.
type Key [16]byte

// String returns the key as 32 hexadecimal digits.
func (k Key) String() string { return hex.EncodeToString(k[:]) }

// ParseKey reads what [Key.String] wrote.
func ParseKey(s string) (Key, error) {
	raw, err := hex.DecodeString(s)
	if err != nil || len(raw) != len(Key{}) {
		return Key{}, fmt.Errorf("%.40q is not a key, which is 32 hexadecimal digits", s)
	}
	return Key(raw), nil
}

// A Canonical is the one form that all disguises of a puzzle share.
type Canonical struct {
	Key   Key
	Board Board
	// Orientation turns Board the way the original lay, and so picks the
	// original's moves from a [Result] for Board.
	Orientation Orientation
}

// Canonical strips a board of what cannot change its solutions: rotation and
// reflection, the names of the colours, extra wall around the outside, and
// sealed rooms that hold no gem. Of the forms left it takes the one with the
// fewest rows, and of those the least in the order of the binary form.
func (b Board) Canonical() Canonical {
	var rooms, first, second [puzzle.MaxCells]byte
	bounds := b.gemRooms(&rooms)

	var (
		least, spare = first[:0], second[:0]
		chosen       Orientation
		shape        view
	)
	for o := range Orientation(Orientations) {
		v := bounds.orient(o)
		if v.rows > v.columns {
			continue
		}
		form, less := recolour(spare[:0], &rooms, v, least)
		if less {
			least, spare = form, least
			chosen = o
			shape = v
		}
	}

	width := shape.columns + 2
	cells := spare[:(shape.rows+2)*width]
	copy(cells, allWall)
	for r := range shape.rows {
		for c, code := range least[r*shape.columns:][:shape.columns] {
			cells[(r+1)*width+c+1] = cellCharacters[code]
		}
	}
	board := Board{cells: string(cells), width: width}
	sum := sha256.Sum256(board.appendBinary(append(rooms[:0], keyTag...)))
	return Canonical{Key: Key(sum[:len(Key{})]), Board: board, Orientation: chosen.inverse()}
}

var allWall = bytes.Repeat([]byte{Wall}, puzzle.MaxCells)

// rowMasks have a bit for each column of each row.
type rowMasks [MaxLongSide]uint64

// squareKinds has bit 0 for a square that is no wall, and bit 1 for a gem.
var squareKinds = [256]byte{Floor: 1, Flyer: 1, '1': 3, '2': 3, '3': 3}

// gemRooms writes the codes of the squares that some gem can reach into rooms,
// where the rest stay wall, and returns the smallest view that holds them.
// What a square holds cannot be predicted, so nothing branches on it.
func (b Board) gemRooms(rooms *[puzzle.MaxCells]byte) view {
	var open, reached rowMasks
	height := b.Height()
	for r := 1; r < height-1; r++ {
		row := b.cells[r*b.width:][:b.width]
		var free, gems uint64
		for c := len(row) - 2; c > 0; c-- {
			kind := uint64(squareKinds[row[c]])
			free = (free | kind&1) << 1
			gems = gems<<1 | kind&2
		}
		open[r] = free
		reached[r] = gems
	}
	reached.flood(&open, height)

	var columns, rows uint64
	for r, mask := range reached[:height] {
		if mask == 0 {
			continue
		}
		columns |= mask
		rows |= 1 << r
		row := b.cells[r*b.width:][:b.width]
		codes := rooms[r*b.width:][:len(row)]
		for c := range len(row) {
			codes[c] = cellCode(row[c]) & -byte(mask&1)
			mask >>= 1
		}
	}
	if rows == 0 {
		return view{}
	}
	top, left := bits.TrailingZeros64(rows), bits.TrailingZeros64(columns)
	return view{origin: top*b.width + left, rows: bits.Len64(rows) - top, columns: bits.Len64(columns) - left, down: b.width, across: 1}
}

// flood spreads m through the open squares, in sweeps down and up the rows.
func (m *rowMasks) flood(open *rowMasks, height int) {
	for gained := uint64(1); gained != 0; {
		gained = 0
		for r := 1; r < height-1; r++ {
			gained |= m.spread(r, open[r])
		}
		for r := height - 3; r > 0; r-- {
			gained |= m.spread(r, open[r])
		}
	}
}

// spread grows a row from itself and its neighbours, and returns what it gained.
func (m *rowMasks) spread(r int, open uint64) uint64 {
	row := (m[r-1] | m[r] | m[r+1]) & open
	// The carries of a sum run to the right end of each stretch of open squares.
	row |= ((open + row) ^ open) & open
	row |= row >> 1 & open
	row |= row >> 1 & open
	gained := row &^ m[r]
	m[r] = row
	return gained
}

// A palette numbers the colours in order of appearance, which is the least of the six namings.
type palette struct {
	names [8]byte // by code
	next  byte
}

const unnamed = 0xff

func (p *palette) name(code byte) byte {
	name := &p.names[code%8]
	if *name == unnamed {
		*name = p.next
		p.next++
	}
	return *name
}

// recolour writes the codes that v sees into form, named by a palette. It stops
// early and reports false unless the form is less than least, or least is empty.
func recolour(form []byte, rooms *[puzzle.MaxCells]byte, v view, least []byte) ([]byte, bool) {
	colours := palette{names: [8]byte{wallCode, floorCode, flyerCode, unnamed, unnamed, unnamed}, next: firstGemCode}
	less := len(least) == 0
	form = form[:v.rows*v.columns]
	for r := range v.rows {
		row := form[r*v.columns:][:v.columns]
		at := v.origin + r*v.down
		for c := range row {
			row[c] = colours.name(rooms[at])
			at += v.across
		}
		if less {
			continue
		}
		order := bytes.Compare(row, least[r*v.columns:][:v.columns])
		if order > 0 {
			return form, false
		}
		less = order < 0
	}
	return form, less
}
