package scheduler

import (
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/solve"
)

// Errors about a batch wrap these.
var (
	// ErrNotFound means that no batch has that ID.
	ErrNotFound = batch.ErrNotFound
	// ErrLoading means that the batch's input is not all in, and may never be.
	ErrLoading = batch.ErrLoading
)

// MaxPack is the most jobs that a task can carry.
const MaxPack = batch.MaxPack

// The states.
const (
	Loading   = batch.Loading // its input is still being read
	Running   = batch.Running
	Done      = batch.Done // every case is answered, invalid or given up
	Cancelled = batch.Cancelled
)

// The choices of which boards go through the memo.
const (
	RememberAll    = solve.RememberAll
	RememberCostly = solve.RememberCostly // not those that a search settles for less than the memo would cost
)

type (
	// Remember says which boards go through the memo.
	Remember = solve.Remember

	// A Kind says what work a batch is.
	Kind = batch.Kind
	// A State says how far a batch has come.
	State = batch.State
	// A Batch is one submitted input, as it was at some moment.
	Batch = batch.Batch
	// A Failure counts the cases that were given up for one reason.
	Failure = batch.Failure
	// An Outline is an answer without its case and its moves.
	Outline = batch.Outline

	// SubmitOptions describe a batch. The zero value has no limits, packs its jobs
	// as their searches allow, and remembers every board.
	SubmitOptions = batch.SubmitOptions
	// CollectOptions say how to collect. The zero value waits for every answer.
	CollectOptions = batch.CollectOptions
	// RetryOptions change a batch for [Cluster.Retry].
	RetryOptions = batch.RetryOptions

	// A Status describes a whole cluster.
	Status = batch.Status
	// A Worker is a worker process, as of its last heartbeat.
	Worker = batch.Worker
	// A Queue describes the tasks that are on offer, which are only the next of the work to do.
	Queue = batch.Queue
	// Bytes is the space that Postgres uses on disk.
	Bytes = batch.Bytes
)
