package wire

import (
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
		if d.below(2) == 1 {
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

// EncodeFiles keeps a batch's list of inputs.
func EncodeFiles(files []corpus.File) []byte {
	data := appendNumber([]byte{Version}, len(files))
	for _, f := range files {
		data = appendNumber(appendNumber(appendString(data, f.Name), f.Cases), f.Missing)
	}
	return data
}

// DecodeFiles reads what [EncodeFiles] wrote.
func DecodeFiles(data []byte) ([]corpus.File, error) {
	d := decoder{data: data}
	d.version()
	files := make([]corpus.File, d.count())
	for i := range files {
		files[i] = corpus.File{Name: d.string(), Cases: d.int(), Missing: d.int()}
	}
	return files, d.finish()
}
