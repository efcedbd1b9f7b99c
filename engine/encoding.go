package engine

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/fangems/fangems/engine/internal/puzzle"
)

// The binary forms here are stored in memos, batches and tasks. They never change.

// cellCharacters lists the kinds of square in the order of their codes.
const cellCharacters = "# @123"

const (
	wallCode = iota
	floorCode
	flyerCode
	firstGemCode
)

// cellCodes holds one more than each character's code, and 0 for any other byte.
var cellCodes = [256]byte{Wall: 1, Floor: 2, Flyer: 3, '1': 4, '2': 5, '3': 6}

func cellCode(c byte) byte { return cellCodes[c] - 1 }

var (
	errDamagedBoard  = errors.New("decode board: damaged data")
	errDamagedResult = errors.New("decode result: damaged data")
)

// AppendBinary appends the board's height and width, a byte each, and then the
// squares inside the border, row after row, three to a byte in base 6 with the
// digits "# @123". It never fails.
func (b Board) AppendBinary(data []byte) ([]byte, error) { return b.appendBinary(data), nil }

// MarshalBinary returns what [Board.AppendBinary] appends. It never fails.
func (b Board) MarshalBinary() ([]byte, error) {
	return b.appendBinary(make([]byte, 0, 3+len(b.cells)/3)), nil
}

func (b Board) appendBinary(data []byte) []byte {
	height := b.Height()
	data = append(data, byte(height), byte(b.width))
	var group, digits byte
	for r := 1; r < height-1; r++ {
		row := b.cells[r*b.width:][:b.width]
		for c := 1; c < len(row)-1; c++ {
			group = group*6 + cellCode(row[c])
			digits++
			if digits == 3 {
				data = append(data, group)
				group, digits = 0, 0
			}
		}
	}
	if digits > 0 {
		data = append(data, group*[...]byte{1: 36, 2: 6}[digits]) // padded with zero digits
	}
	return data
}

// UnmarshalBinary reads what [Board.AppendBinary] wrote.
func (b *Board) UnmarshalBinary(data []byte) error {
	if len(data) < 2 {
		return errDamagedBoard
	}
	height, width := int(data[0]), int(data[1])
	groups := data[2:]
	inner := max(height-2, 0) * max(width-2, 0)
	if !fits(height, width) || (height == 0) != (width == 0) || len(groups) != (inner+2)/3 {
		return errDamagedBoard
	}
	var codes, squares [puzzle.MaxCells]byte
	for i, group := range groups {
		if group >= 6*6*6 {
			return errDamagedBoard
		}
		codes[3*i], codes[3*i+1], codes[3*i+2] = group/36, group/6%6, group%6
	}
	cells := append(squares[:0], allWall[:height*width]...)
	next := 0
	for r := 1; r < height-1; r++ {
		for c := 1; c < width-1; c++ {
			cells[r*width+c] = cellCharacters[codes[next]]
			next++
		}
	}
	*b = Board{cells: string(cells), width: width}
	return nil
}

// AppendBinary appends the outcome as a byte, the depth as a varint and, for a
// solved board, the eight answers one after another, four moves to a byte.
func (r Result) AppendBinary(data []byte) ([]byte, error) {
	if err := r.checkShape(); err != nil {
		return data, fmt.Errorf("encode result: %w", err)
	}
	data = append(data, byte(r.Outcome))
	data = binary.AppendUvarint(data, uint64(r.Depth))
	n := 0
	for _, moves := range r.Moves {
		for i := range len(moves) {
			if n%4 == 0 {
				data = append(data, 0)
			}
			data[len(data)-1] |= (puzzle.MoveCodes[moves[i]] - 1) << (n % 4 * 2)
			n++
		}
	}
	return data, nil
}

// UnmarshalBinary reads what [Result.AppendBinary] wrote.
func (r *Result) UnmarshalBinary(data []byte) error {
	if len(data) < 2 || Outcome(data[0]) > Solved {
		return errDamagedResult
	}
	depth, n := binary.Uvarint(data[1:])
	if n <= 0 || depth > math.MaxInt32 {
		return errDamagedResult
	}
	result := Result{Outcome: Outcome(data[0]), Depth: int(depth)}
	packed := data[1+n:]
	length := 0
	if result.Outcome == Solved {
		length = result.Depth
	}
	if len(packed) != length*Orientations/4 {
		return errDamagedResult
	}
	if result.Outcome != Solved && result.checkShape() != nil {
		return errDamagedResult
	}
	var buffer [Orientations * usualMoves]byte
	letters := buffer[:0]
	for _, four := range packed {
		letters = append(letters, puzzle.Letters[four&3], puzzle.Letters[four>>2&3], puzzle.Letters[four>>4&3], puzzle.Letters[four>>6])
	}
	all := string(letters)
	for o := range result.Moves {
		result.Moves[o] = all[o*length:][:length]
	}
	*r = result
	return nil
}
