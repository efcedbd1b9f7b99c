package engine

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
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
	var rooms, first, second [maxCells]byte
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

var allWall = bytes.Repeat([]byte{Wall}, maxCells)

// gemRooms writes the codes of the squares that some gem can reach into rooms,
// where the rest stay wall, and returns the smallest view that holds them.
func (b Board) gemRooms(rooms *[maxCells]byte) view {
	var queue [maxCells]uint16
	n := 0
	for i := range len(b.cells) {
		if isGem(b.cells[i]) {
			rooms[i] = cellCode(b.cells[i])
			queue[n] = uint16(i)
			n++
		}
	}
	if n == 0 {
		return view{}
	}
	first, last := len(b.cells), 0
	left, right := b.width, 0
	for at := 0; at < n; at++ {
		i := int(queue[at])
		column := int(queue[at] % uint16(b.width))
		first, last = min(first, i), max(last, i)
		left, right = min(left, column), max(right, column)
		for _, j := range [...]int{i - 1, i + 1, i - b.width, i + b.width} {
			if rooms[j] == wallCode && b.cells[j] != Wall {
				rooms[j] = cellCode(b.cells[j])
				queue[n] = uint16(j)
				n++
			}
		}
	}
	top, bottom := first/b.width, last/b.width
	return view{origin: top*b.width + left, rows: bottom - top + 1, columns: right - left + 1, down: b.width, across: 1}
}

// recolour appends the codes that v sees to form, with the colours numbered in
// order of appearance, which is the least of the six namings. It stops early
// and reports false unless the form is less than least, or least is empty.
func recolour(form []byte, rooms *[maxCells]byte, v view, least []byte) ([]byte, bool) {
	names := [len(cellCharacters)]byte{wallCode: wallCode, floorCode: floorCode, flyerCode: flyerCode}
	next := byte(firstGemCode)
	less := len(least) == 0
	for r := range v.rows {
		for c := range v.columns {
			code := rooms[v.origin+r*v.down+c*v.across]
			if code >= firstGemCode && names[code] == 0 {
				names[code] = next
				next++
			}
			code = names[code]
			if !less {
				if code > least[len(form)] {
					return form, false
				}
				less = code < least[len(form)]
			}
			form = append(form, code)
		}
	}
	return form, less
}
