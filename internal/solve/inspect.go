package solve

import (
	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
)

// Inspect starts an answer that has only its case. An invalid board is settled,
// and so is one that needs no search. Any other is left pending.
func Inspect(a *corpus.Answer) {
	if a.Invalid == "" && a.Board == (engine.Board{}) {
		a.Invalid = "the zero Board is no board: make one with engine.NewBoard"
	}
	if a.Invalid != "" {
		a.Status = corpus.Invalid
		a.Source = corpus.FromInspection
		a.Error = a.Invalid
		return
	}
	a.Status = corpus.Pending
	a.Source = corpus.FromSearch
	if result, ok := a.Board.Inspect(); ok {
		a.Settle(result, 0, 0, corpus.FromInspection)
	}
}

// AddKey gives an inspected answer its key, which costs nearly as much as an easy search.
func AddKey(a *corpus.Answer) {
	if a.Status != corpus.Invalid {
		a.Key = a.Board.Canonical().Key
	}
}
