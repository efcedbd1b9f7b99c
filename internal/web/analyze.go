package web

import (
	"cmp"
	"math"
	"net/http"
	"strconv"
	"sync"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/levels/analyze"
	"github.com/fangems/fangems/internal/solve"
)

const (
	// analysisMemory is for all the analyses of a server whose searches run on a cluster.
	analysisMemory = 512 << 20
	// unansweredHeader counts the cases that have no steps because they are invalid or were given up.
	unansweredHeader = "Fangems-Unanswered"
)

// A poolOwner is a [Backend] that searches in this process. Analyses share its jobs and its memory.
type poolOwner interface{ Pool() *solve.Pool }

// analyses serves /analyze.
type analyses struct {
	*Server
	pool func() (*solve.Pool, error)
}

func newAnalyses(s *Server) analyses {
	return analyses{Server: s, pool: sync.OnceValues(func() (*solve.Pool, error) {
		if owner, ok := s.backend.(poolOwner); ok {
			return owner.Pool(), nil
		}
		return solve.NewPool(solve.PoolConfig{Memory: analysisMemory, TakeTurns: true})
	})}
}

func (s analyses) serve(x *exchange, q *query) (err error) {
	read := s.readOptions(q)
	partial := q.flag("partial", false)
	options := q.analysisOptions()
	analyzer := &analyze.Analyzer{
		Figures:      analyze.FiguresFor(options),
		Limits:       q.limits(solve.Limits{Timeout: s.config.Limits.Timeout}, s.config.Limits.Timeout),
		MaxPositions: q.number("max-positions", analyze.DefaultMaxPositions, math.MaxInt32),
	}
	if q.err != nil {
		return q.err
	}
	analyzer.Pool, err = s.pool()
	if err != nil {
		return err
	}
	out, err := newAnswerReply(x, options)
	if err != nil {
		return err
	}
	cases, err := s.receiveCases(x, read, partial)
	if err != nil {
		return err
	}

	stepless := 0
	write := func(a corpus.Answer) error {
		if options.Records == corpus.StepRecords && !a.Status.Answered() {
			stepless++
		}
		return out.writer.Write(a)
	}
	stream := solve.NewSolver(analyzer.Pool, nil, nil).Shared()
	err = stream.Each(x.request.Context(), cases, analyzer.Case, solve.Output{Write: write, Flush: out.flush})
	if err == nil && stepless > 0 {
		if !partial {
			return out.end(problemf(http.StatusUnprocessableEntity,
				"%d of the cases have no steps, being invalid or given up: ask without steps for the reasons, or add the parameter partial to do without them", stepless))
		}
		x.setHeaderOrTrailer(unansweredHeader, strconv.Itoa(stepless))
	}
	return out.end(err)
}

func (q *query) analysisOptions() corpus.WriteOptions {
	format := q.choice("format", string(corpus.JSONL), string(corpus.CSV))
	options := corpus.WriteOptions{Format: cmp.Or(corpus.Format(format), corpus.JSONL), Records: corpus.AnalysisRecords}
	if q.flag("steps", false) {
		options.Records = corpus.StepRecords
	}
	fields, err := options.Records.ParseFields(q.values.Get("fields"))
	if err != nil {
		q.refuse("fields", err.Error())
	}
	options.Fields = fields
	return options
}
