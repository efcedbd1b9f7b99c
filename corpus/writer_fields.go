package corpus

import (
	"encoding/hex"
	"math/big"
	"strconv"
	"strings"
)

// An entry is what one line holds: an answer, or one of its steps.
type entry struct {
	*Answer
	step int
}

// steps returns an entry for the position before each move, with the rest of the answer as its own.
func (a *Answer) steps() []entry {
	steps := make([]entry, len(a.Moves))
	board := a.Board
	for i := range steps {
		rest := *a
		rest.Board = board
		rest.Key = board.Canonical().Key
		rest.Moves = a.Moves[i:]
		rest.Analysis = new(Analysis)
		if a.Analysis != nil && i < len(a.Analysis.Steps) {
			rest.Analysis.Next = a.Analysis.Steps[i]
		}
		if rest.Analysis.Next != nil {
			rest.Error = ""
		}
		steps[i] = entry{Answer: &rest, step: i}
		board, _ = board.Play(a.Moves[i : i+1]) // an answer holds only moves
	}
	return steps
}

func (e *entry) has(field Field) bool {
	switch field {
	case FieldID:
		return e.ID != ""
	case FieldMoves, FieldLength:
		return e.Status == Solved
	case FieldKey:
		return e.Status != Invalid
	case FieldError:
		return e.Error != ""
	case FieldBoard:
		return e.Board.Width() > 0
	case FieldSolutions:
		return e.Analysis != nil && e.Analysis.Solutions != nil
	case FieldNext:
		return e.Analysis != nil && e.Analysis.Next != nil
	case FieldPositions, FieldDead:
		return e.Analysis != nil && e.Analysis.Positions > 0
	case FieldSpare:
		return e.Analysis != nil && e.Analysis.Spare != nil
	case FieldCascade:
		return e.Analysis != nil && e.Analysis.Cascade != nil
	case FieldLuck:
		return e.Analysis != nil && e.Analysis.Luck != nil
	default:
		return true
	}
}

// appendField appends a field's value, with text written by appendText.
func (e *entry) appendField(line []byte, field Field, appendText func([]byte, string) []byte) []byte {
	switch field {
	case FieldFile:
		return appendText(line, e.File)
	case FieldCase:
		return appendNumber(line, e.Number)
	case FieldStatus:
		return appendText(line, string(e.Status))
	case FieldMoves:
		return appendText(line, e.Moves)
	case FieldLength:
		return appendNumber(line, len(e.Moves))
	case FieldSource:
		return appendText(line, string(e.Source))
	case FieldError:
		return appendText(line, e.Error)
	case FieldKey:
		return hex.AppendEncode(line, e.Key[:]) // Key.String would allocate
	case FieldID:
		return append(line, e.ID...)
	case FieldSolutions:
		return e.Analysis.Solutions.Append(line, 10)
	case FieldNext:
		return e.Analysis.Next.appendJSON(line)
	case FieldPositions:
		return appendNumber(line, e.Analysis.Positions)
	case FieldDead:
		return appendNumber(line, e.Analysis.Dead)
	case FieldSpare:
		return appendPoints(line, e.Analysis.Spare)
	case FieldCascade:
		return appendNumber(line, *e.Analysis.Cascade)
	case FieldLuck:
		// A float64 would round the least chances to 0.
		return new(big.Float).SetPrec(53).SetRat(e.Analysis.Luck).Append(line, 'g', -1)
	case FieldStep:
		return appendNumber(line, e.step)
	case FieldMove:
		return appendText(line, e.Moves[:1])
	default:
		return append(line, `["`+strings.Join(e.Board.Rows(), `","`)+`"]`...)
	}
}

func appendNumber(line []byte, n int) []byte { return strconv.AppendInt(line, int64(n), 10) }
