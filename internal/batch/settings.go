package batch

import (
	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/levels/generate"
	"github.com/fangems/fangems/internal/wire"
)

// Settings make a batch of another kind than [wire.Solve]. A cluster stores them as JSON.
type Settings struct {
	Output       corpus.WriteOptions `json:"output"`
	MaxPositions int                 `json:"max_positions,omitzero"` // for analysing
	Set          *generate.Request   `json:"set,omitzero"`           // nil unless it generates

	// Excluded are the boards to keep out of the set, from [wire.PackCases]. Only workers read them back.
	Excluded [][]byte `json:"-"`
}

func (s *Settings) kind() Kind {
	switch {
	case s == nil:
		return wire.Solve
	case s.Set == nil:
		return wire.Analyze
	}
	return wire.Generate
}
