package generate

import (
	"bytes"
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
)

// A sortedSet holds boards by the length of their answers, in less room than
// their file takes. Each is its outcome, the size of its binary form, that
// form, and its moves.
type sortedSet map[int][]byte

// noAnswer is the length of every -1, since which of them are proved is no part of the order.
const noAnswer = math.MaxInt

func (s sortedSet) add(a corpus.Answer) error {
	length, outcome := len(a.Moves), engine.Solved
	switch a.Status {
	case corpus.Unsolvable:
		length, outcome = noAnswer, engine.Unsolvable
	case corpus.BeyondLimit:
		length, outcome = noAnswer, engine.BeyondLimit
	}
	board, err := a.Board.MarshalBinary()
	packed := s[length]
	packed = append(packed, byte(outcome))
	packed = binary.BigEndian.AppendUint16(packed, uint16(len(board)))
	packed = append(packed, board...)
	s[length] = append(packed, a.Moves...)
	return err
}

// writeAll numbers the boards afresh. Those of one length keep their order.
func (s sortedSet) writeAll(maxMoves int, write func(corpus.Answer) error) error {
	number := 0
	for _, length := range slices.Sorted(maps.Keys(s)) {
		for packed := bytes.NewBuffer(s[length]); packed.Len() > 0; {
			c := candidate{result: engine.Result{Outcome: engine.Outcome(packed.Next(1)[0]), Depth: maxMoves}}
			size := binary.BigEndian.Uint16(packed.Next(2))
			if err := c.board.UnmarshalBinary(packed.Next(int(size))); err != nil {
				return err
			}
			if length != noAnswer {
				c.result.Depth = length
				c.result.Moves[0] = string(packed.Next(length))
			}
			c.key = c.board.Canonical().Key
			number++
			if err := write(c.answer(number, maxMoves)); err != nil {
				return err
			}
		}
	}
	return nil
}
