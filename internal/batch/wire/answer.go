package wire

import (
	"slices"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
)

// The places in these lists are stored.
var (
	statuses = [...]corpus.Status{corpus.Solved, corpus.Unsolvable, corpus.BeyondLimit, corpus.Invalid}
	sources  = [...]corpus.Source{corpus.FromInspection, corpus.FromMemo, corpus.FromSearch}
)

// An Answer is what a finished case adds to its page. Giving up is not one,
// since a retry takes it back.
type Answer struct {
	Position int64
	Status   corpus.Status
	Source   corpus.Source
	Moves    string
}

// AnswerAt keeps what is stored of the answer at a position.
func AnswerAt(position int64, a *corpus.Answer) Answer {
	return Answer{Position: position, Status: a.Status, Source: a.Source, Moves: a.Moves}
}

// Answer gives what a result says of the job's case, or false if it says
// nothing under that move limit.
func (j Job) Answer(result engine.Result, maxMoves int, source corpus.Source) (Answer, bool) {
	var a corpus.Answer
	ok := a.Settle(result, j.Orientation, maxMoves, source)
	return AnswerAt(j.Position, &a), ok
}

// EncodeAnswers makes a chunk. Chunks can be joined end to end.
func EncodeAnswers(answers []Answer) []byte {
	data := appendNumber(append(make([]byte, 0, 4+16*len(answers)), Version), len(answers))
	for _, a := range answers {
		data = appendNumber(data, a.Position)
		data = append(data, byte(slices.Index(statuses[:], a.Status)), byte(slices.Index(sources[:], a.Source)))
		data = appendString(data, a.Moves)
	}
	return data
}

// DecodeAnswers reads any number of joined chunks.
func DecodeAnswers(data []byte) ([]Answer, error) {
	answers := make([]Answer, 0, min(len(data)/4, BlockSize))
	d := decoder{data: data}
	for d.more() {
		d.version()
		for range d.count() {
			answers = append(answers, Answer{
				Position: d.int64(),
				Status:   statuses[d.below(len(statuses))],
				Source:   sources[d.below(len(sources))],
				Moves:    d.string(),
			})
		}
	}
	return answers, d.finish()
}
