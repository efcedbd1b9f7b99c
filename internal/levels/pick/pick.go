// Package pick filters, orders, merges and converts boards that exist.
package pick

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/levels/analyze"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/internal/solve"
)

// A Request says which boards to keep, and how to write them.
type Request struct {
	Where    []Condition
	Distinct bool // of the boards that meet the conditions, only the first disguise of each puzzle
	Order
	Count int // if not 0, only the first so many in that order

	Format corpus.Format
	Fields []corpus.Field // to write beside the input's own columns

	solve.Limits
	MaxPositions int
}

// An Output takes the boards, and hears how it goes.
type Output struct {
	To     io.Writer
	Report func(corpus.Message) // of each board that is in doubt, and of warnings
	Read   func()               // is called for each case
}

// A Summary counts the boards of a run.
type Summary struct {
	Read, Kept, Repeated int64
	Faults               int64 // invalid or missing, or with a field that could not be known or compared
}

// errEnough ends the reading once the request has its count.
var errEnough = errors.New("enough boards")

// A picker decides, one answer after another, which boards are kept.
type picker struct {
	Request
	out    Output
	writer *writer
	fields []Field            // all that the request names
	stages []analyze.Analyzer // from the cheapest

	Summary
	seen        map[engine.Key]struct{}
	found       map[Field]bool // the input's columns that some board had
	warned      map[Field]bool // the fields that differ from the input's column
	beyondLimit int64          // boards that a higher move limit might have treated otherwise
}

// Run reads the cases, which should have their records, and writes those that the request keeps.
func Run(ctx context.Context, searches *solve.Pool, cases corpus.Cases, request Request, out Output) (Summary, error) {
	p := newPicker(searches, request, out)
	err := solve.NewSolver(searches, nil, nil).Each(ctx, cases, p.examine, solve.Output{Write: p.take, Flush: p.writer.flush})
	if err == nil {
		for _, file := range cases.Files() {
			p.Faults += int64(file.Missing)
		}
	} else if !errors.Is(err, errEnough) {
		return p.Summary, err
	}
	for _, f := range p.fields {
		if !f.own || p.found[f] || p.Read == 0 {
			continue
		}
		cause := fmt.Sprintf("no board that was read has a column %.40q, and analyze has no such field", f.name)
		if err == nil {
			return p.Summary, files.Usagef("%s", cause)
		}
		p.warnf("%s", cause) // one of the rest may have it
	}
	if p.beyondLimit > 0 {
		p.warnf("%s had no solution within %d moves, and so no length, moves or cascade; --max-moves 0 lifts the limit",
			progress.Count(p.beyondLimit, "board"), p.MaxMoves)
	}
	written, err := p.writer.finish()
	p.Kept = int64(written)
	return p.Summary, err
}

func newPicker(searches *solve.Pool, request Request, out Output) *picker {
	p := &picker{
		Request: request, out: out, writer: newWriter(out.To, &request),
		seen: map[engine.Key]struct{}{}, found: map[Field]bool{}, warned: map[Field]bool{},
	}
	for _, c := range p.Where {
		p.fields = append(p.fields, c.field)
	}
	filtersByAnswer := slices.ContainsFunc(p.fields, func(f Field) bool { return f.cost() == ofSolving })
	p.fields = append(p.fields, p.Sort...)
	for _, field := range p.Fields {
		p.fields = append(p.fields, Field{name: string(field)})
	}

	var searched []corpus.Field
	for _, f := range p.fields {
		if f.cost() > ofReading {
			searched = append(searched, corpus.Field(f.name))
		}
	}
	if len(searched) == 0 {
		return p
	}
	stage := analyze.Analyzer{Pool: searches, Limits: p.Limits, MaxPositions: p.MaxPositions}
	figures := analyze.FiguresFor(corpus.WriteOptions{Fields: searched, Records: corpus.AnalysisRecords})
	if filtersByAnswer && figures != stage.Figures {
		p.stages = append(p.stages, stage)
	}
	stage.Figures = figures
	p.stages = append(p.stages, stage)
	return p
}

// examine is a [solve.Work]. It goes no further with a board once a condition has failed.
func (p *picker) examine(ctx context.Context, c corpus.Case) (a corpus.Answer, err error) {
	a.Case = c
	solve.Inspect(&a)
	if a.Status == corpus.Invalid {
		return a, nil
	}
	if p.Distinct || slices.ContainsFunc(p.fields, func(f Field) bool { return f.is(corpus.FieldKey) }) {
		solve.AddKey(&a)
	}
	for i := range p.stages {
		if refused, _ := p.judge(&a, cost(i)); refused || err != nil || a.Status == corpus.GaveUp {
			break
		}
		a, err = p.stages[i].Case(ctx, c)
	}
	return a, err
}

// judge tests the conditions up to some cost. A doubt about one does not matter if another fails.
func (p *picker) judge(a *corpus.Answer, most cost) (refused bool, doubt string) {
	for _, c := range p.Where {
		if c.field.cost() > most {
			continue
		}
		holds, unsure := c.test(a)
		if !holds && unsure == "" {
			return true, ""
		}
		doubt = cmp.Or(doubt, unsure)
	}
	return false, doubt
}

func (p *picker) take(a corpus.Answer) error {
	p.Read++
	p.out.Read()
	if a.Status == corpus.Invalid {
		p.fault(&a, a.Error)
		return nil
	}
	p.noteColumns(&a)
	if p.cutByLimit(&a) {
		p.beyondLimit++
	}
	refused, doubt := p.judge(&a, ofAnalysing)
	if doubt != "" {
		p.fault(&a, "left out, since "+doubt)
	}
	if refused || doubt != "" || p.repeats(&a) {
		return nil
	}
	if i := slices.IndexFunc(p.fields, func(f Field) bool { return f.outOfReach(&a) }); i >= 0 {
		p.fault(&a, "not left out, though "+unreached(p.fields[i], &a))
	}
	return p.writer.add(&a)
}

func (p *picker) repeats(a *corpus.Answer) bool {
	if !p.Distinct {
		return false
	}
	_, seen := p.seen[a.Key]
	p.seen[a.Key] = struct{}{}
	if seen {
		p.Repeated++
	}
	return seen
}

// cutByLimit reports whether a board is dropped, or put last, only for want of a longer search.
func (p *picker) cutByLimit(a *corpus.Answer) bool {
	if a.Status != corpus.BeyondLimit {
		return false
	}
	matters := slices.ContainsFunc(p.Sort, Field.needsSolution)
	for _, c := range p.Where {
		if c.field.needsSolution() && !c.refusesLonger(p.MaxMoves) {
			matters = true
		} else if holds, _ := c.test(a); !holds && (c.field.cost() < ofAnalysing || c.field.of(a).text != "") {
			return false
		}
	}
	return matters
}

// noteColumns keeps track of the input's columns, and warns once of each that a field hides.
func (p *picker) noteColumns(a *corpus.Answer) {
	for _, f := range p.fields[:len(p.Where)+len(p.Sort)] {
		column, ok := f.inRecord(a)
		if !ok {
			continue
		}
		p.found[f] = true
		if f.own || p.warned[f] || f.is(corpus.FieldID, corpus.FieldBoard) {
			continue
		}
		given, known := newValue(column.Text()), newValue(a.Column(corpus.Field(f.name)).Text())
		if a.Status != corpus.Pending && known.text != "" || f.cost() == ofReading {
			p.warned[f] = given.text != "" && given.compare(known) != 0
		}
		if p.warned[f] {
			cause := fmt.Sprintf("its %s is %.40q, where its column says %.40q; to go by the column, name %s%[1]s", f.name, known.text, given.text, ownPrefix)
			p.out.Report(corpus.Message{File: a.File, Case: a.Number, Warning: true, Cause: cause})
		}
	}
}

func (p *picker) fault(a *corpus.Answer, cause string) {
	p.Faults++
	p.out.Report(corpus.Message{File: a.File, Case: a.Number, Cause: cause})
}

func (p *picker) warnf(format string, args ...any) {
	p.out.Report(corpus.Message{Warning: true, Cause: fmt.Sprintf(format, args...)})
}

func unreached(f Field, a *corpus.Answer) string {
	return fmt.Sprintf("the field %s is out of reach: %s", f.name, progress.Advise(a.Error))
}
