package wire

import (
	"encoding/json"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
)

// A Detail is what analysing or generating adds to an answer.
type Detail struct {
	Board    engine.Board // the zero Board unless it was generated
	Key      engine.Key   // likewise
	Error    string       // why a figure is missing
	Analysis *corpus.Analysis
}

func appendDetail(data []byte, detail *Detail) []byte {
	var board, analysis []byte
	if detail.Board != (engine.Board{}) {
		board, _ = detail.Board.AppendBinary(make([]byte, 0, 64)) // never fails
	}
	data = appendString(data, board)
	if board != nil {
		data = append(data, detail.Key[:]...)
	}
	if detail.Analysis != nil {
		analysis, _ = json.Marshal(detail.Analysis) // it holds only numbers
	}
	data = appendString(data, detail.Error)
	return appendString(data, analysis)
}

func (d *decoder) detail() *Detail {
	detail := new(Detail)
	if board := d.bytes(); len(board) > 0 {
		detail.Key = d.key()
		if detail.Board.UnmarshalBinary(board) != nil {
			d.fail(ErrDamaged)
		}
	}
	detail.Error = d.string()
	if analysis := d.bytes(); len(analysis) > 0 && json.Unmarshal(analysis, &detail.Analysis) != nil {
		d.fail(ErrDamaged)
	}
	return detail
}
