package worker

import (
	"context"

	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/wire"
	"github.com/fangems/fangems/store"
)

// A handler does one job of a task. It stops when ctx ends, and any other error
// gives the job up. It may be run again for the same job, on any worker.
type handler func(w *worker, ctx context.Context, task wire.Task, job wire.Job) (result, error)

// The kinds of task that handlers make.
const (
	searchPart wire.Kind = "solve-part"
	searchJoin wire.Kind = "solve-join"
	candidates wire.Kind = "generate-part"
)

// handlers has one for each kind of task.
var handlers = map[wire.Kind]handler{
	wire.Solve:    (*worker).solveBoard,
	searchPart:    (*worker).searchPart,
	searchJoin:    (*worker).joinSearch,
	wire.Analyze:  (*worker).analyzeBoard,
	wire.Generate: (*worker).selectBoards,
	candidates:    (*worker).examineBlock,
}

// A splitter is asked again and again about a job that has run for long. If it
// returns a fork, the job is stopped and that takes its place.
type splitter func(w *worker, ctx context.Context, task wire.Task, job wire.Job) *fork

var splitters = map[wire.Kind]splitter{wire.Solve: (*worker).splitSearch}

// A result is what a job comes to.
type result struct {
	answers []wire.Answer
	entries []store.Entry // for the memo
	data    []byte        // what a part keeps for the job that joins it, even if it failed
	fork    *fork         // nil unless the job goes on in others
	states  int64         // that its searches stored, even if it failed
}

// A fork puts parts in a job's place, and a job to join them. Nothing holds a slot
// meanwhile, and all are tasks of the batch, so they have its share and end with it.
type fork struct {
	partKind wire.Kind
	parts    []wire.Job // with rising numbers that no other of the batch's parts has
	pack     int        // parts to a task

	joinKind wire.Kind
	join     wire.Job
	after    cluster.Numbers // the join runs once none of these parts is unfinished
}
