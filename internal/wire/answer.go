package wire

import (
	"slices"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
)

// Unsearched is the status of a generated board whose answer nobody asked for.
const Unsearched corpus.Status = "unsearched"

// The places in these lists are stored.
var (
	statuses = [...]corpus.Status{corpus.Solved, corpus.Unsolvable, corpus.BeyondLimit, corpus.Invalid, Unsearched}
	sources  = [...]corpus.Source{corpus.FromInspection, corpus.FromMemo, corpus.FromSearch}
)

// An Answer is what a finished case adds to its page. Giving up is not one,
// since a retry takes it back.
type Answer struct {
	Position int64
	Status   corpus.Status
	Source   corpus.Source
	Moves    string
	Detail   *Detail // nil in a batch of the kind [Solve]
}

// AnswerAt keeps what is stored of the answer at a position.
func AnswerAt(position int64, a *corpus.Answer) Answer {
	return Answer{Position: position, Status: a.Status, Source: a.Source, Moves: a.Moves}
}

// FillIn adds the answer to its case.
func (a *Answer) FillIn(c *corpus.Answer) {
	c.Status, c.Source, c.Moves = a.Status, a.Source, a.Moves
	if a.Detail == nil {
		return
	}
	c.Error = a.Detail.Error
	c.Analysis = a.Detail.Analysis
	if a.Detail.Board != (engine.Board{}) {
		c.Board = a.Detail.Board
		c.Key = a.Detail.Key
	}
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
		data = appendAnswer(data, a)
	}
	return data
}

// appendAnswer counts the source on past the end of its list if a detail follows.
func appendAnswer(data []byte, a Answer) []byte {
	source := slices.Index(sources[:], a.Source)
	if a.Detail != nil {
		source += len(sources)
	}
	data = appendNumber(data, a.Position)
	data = append(data, byte(slices.Index(statuses[:], a.Status)), byte(source))
	data = appendString(data, a.Moves)
	if a.Detail != nil {
		data = appendDetail(data, a.Detail)
	}
	return data
}

func (d *decoder) answer() Answer {
	a := Answer{Position: d.int64(), Status: statuses[d.below(len(statuses))]}
	source := int(d.below(2 * len(sources)))
	a.Source = sources[source%len(sources)]
	a.Moves = d.string()
	if source >= len(sources) {
		a.Detail = d.detail()
	}
	return a
}

// DecodeAnswers reads any number of joined chunks.
func DecodeAnswers(data []byte) ([]Answer, error) {
	answers := make([]Answer, 0, min(len(data)/4, BlockSize))
	d := decoder{data: data}
	for d.more() {
		d.version()
		for range d.count() {
			answers = append(answers, d.answer())
		}
	}
	return answers, d.finish()
}
