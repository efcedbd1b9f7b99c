// Package analyze tells a good puzzle from a bad one: it counts a board's
// shortest solutions and its positions, labels its moves, measures its cascade and
// its luck, and finds its spare pieces.
//
// One exploration of every position gives most of that. Where it is out of reach,
// searches still give the solutions, the labels, and the luck of a short answer.
package analyze

import (
	"context"
	"slices"
	"strings"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/solve"
)

// DefaultMaxPositions takes a second or two, and a few hundred megabytes.
const DefaultMaxPositions = 2_000_000

// Figures say which parts of a [corpus.Analysis] are wanted.
type Figures struct {
	Solutions, Next, Spare, Steps, Cascade, Luck bool
	Positions                                    bool // and Dead
}

// FiguresFor returns those that a writer with these options needs.
func FiguresFor(options corpus.WriteOptions) Figures {
	fields := options.Fields
	if len(fields) == 0 {
		fields = options.Records.DefaultFields()
	}
	if options.Records == corpus.StepRecords {
		return Figures{Steps: slices.Contains(fields, corpus.FieldNext)}
	}
	return Figures{
		Solutions: slices.Contains(fields, corpus.FieldSolutions),
		Next:      slices.Contains(fields, corpus.FieldNext),
		Positions: slices.Contains(fields, corpus.FieldPositions) || slices.Contains(fields, corpus.FieldDead),
		Spare:     slices.Contains(fields, corpus.FieldSpare),
		Cascade:   slices.Contains(fields, corpus.FieldCascade),
		Luck:      slices.Contains(fields, corpus.FieldLuck),
	}
}

// An Analyzer is safe for concurrent use.
type Analyzer struct {
	Pool *solve.Pool
	Figures

	// MaxMoves bounds the answer, and the searches that stand in for an exploration.
	// Timeout is for all the figures of a board together.
	solve.Limits
	MaxPositions int // of an exploration; 0 means no limit
}

// Case is a [solve.Work]. A figure that is out of reach is left out, and the
// answer's Error names each limit that cost one.
func (z *Analyzer) Case(ctx context.Context, c corpus.Case) (corpus.Answer, error) {
	answer := corpus.Answer{Case: c}
	solve.Inspect(&answer)
	solve.AddKey(&answer)
	if answer.Status == corpus.Invalid {
		return answer, nil
	}
	answer.Analysis = new(corpus.Analysis)
	s := study{Analyzer: z, answer: &answer}
	s.run(ctx)
	answer.Error = strings.Join(s.causes, "; ")
	return answer, ctx.Err()
}
