package wire

import (
	"iter"

	"github.com/fangems/fangems/corpus"
)

// EncodeCases keeps each answer's case and key, and nothing else of it. A
// file's name is written once for each run of its cases.
func EncodeCases(cases []corpus.Answer) []byte {
	data := appendNumber(append(make([]byte, 0, 64*len(cases)), Version), len(cases))
	var (
		board []byte
		file  string
	)
	for i := range cases {
		c := &cases[i]
		if c.File == file {
			data = append(data, 0)
		} else {
			data, file = appendString(append(data, 1), c.File), c.File
		}
		data = appendNumber(appendNumber(appendNumber(data, c.Input), c.Number), c.Line)
		data = appendString(appendString(data, c.ID), c.Invalid)
		if c.Invalid == "" {
			board, _ = c.Board.AppendBinary(board[:0]) // never fails
			data = appendString(append(data, c.Key[:]...), board)
		}
	}
	return data
}

// DecodeCases reads what [EncodeCases] wrote, as answers that are still pending.
func DecodeCases(data []byte) ([]corpus.Answer, error) {
	d := decoder{data: data}
	d.version()
	cases := make([]corpus.Answer, min(d.count(), BlockSize))
	var file string
	for i := range cases {
		c := &cases[i]
		if d.flag() {
			file = d.string()
		}
		c.Case = corpus.Case{File: file, Input: d.int(), Number: d.int(), Line: d.int(), ID: d.string(), Invalid: d.string()}
		c.Status, c.Source, c.Error = corpus.Pending, corpus.FromSearch, c.Invalid
		if c.Invalid == "" {
			if c.Key = d.key(); c.Board.UnmarshalBinary(d.bytes()) != nil {
				d.fail(ErrDamaged)
			}
		}
	}
	return cases, d.finish()
}

// PackCases encodes any number of cases, a block at a time.
func PackCases(cases iter.Seq2[corpus.Case, error]) (blocks [][]byte, err error) {
	var block []corpus.Answer
	for c, err := range cases {
		if err != nil {
			return nil, err
		}
		block = append(block, corpus.Answer{Case: c})
		if len(block) == BlockSize {
			blocks = append(blocks, EncodeCases(block))
			block = block[:0]
		}
	}
	return append(blocks, EncodeCases(block)), nil
}

// UnpackCases reads what [PackCases] wrote. An error is the last thing yielded.
func UnpackCases(blocks [][]byte) iter.Seq2[corpus.Case, error] {
	return func(yield func(corpus.Case, error) bool) {
		for _, block := range blocks {
			cases, err := DecodeCases(block)
			if err != nil {
				yield(corpus.Case{}, err)
				return
			}
			for i := range cases {
				if !yield(cases[i].Case, nil) {
					return
				}
			}
		}
	}
}

// An Input is what a batch keeps about its input as a whole.
type Input struct {
	Files    []corpus.File
	Warnings []string
}

// Encode writes the files, and then the warnings if there are any.
func (in Input) Encode() []byte {
	data := appendNumber([]byte{Version}, len(in.Files))
	for _, f := range in.Files {
		data = appendString(data, f.Name)
		data = appendNumber(data, f.Cases)
		data = appendNumber(data, f.Missing)
	}
	for _, warning := range in.Warnings {
		data = appendString(data, warning)
	}
	return data
}

// DecodeInput reads what [Input.Encode] wrote.
func DecodeInput(data []byte) (Input, error) {
	d := decoder{data: data}
	d.version()
	in := Input{Files: make([]corpus.File, d.count())}
	for i := range in.Files {
		in.Files[i] = corpus.File{Name: d.string(), Cases: d.int(), Missing: d.int()}
	}
	for d.more() {
		in.Warnings = append(in.Warnings, d.string())
	}
	return in, d.finish()
}
