package engine

import "github.com/fangems/fangems/engine/internal/memory"

var (
	// ErrMemory is the error of a search that outgrew its [Budget].
	ErrMemory = memory.ErrMemory
	// ErrCrowded is the [ErrMemory] of a search that had to do without a good part of
	// its budget, because other solvers held that. With all of it, it may succeed.
	ErrCrowded = memory.ErrCrowded
	// ErrSystemMemory is the [ErrMemory] of a search that the system refused memory
	// which its budget allowed, as under ulimit. A larger budget would not help.
	ErrSystemMemory = memory.ErrSystemMemory
)

// A Budget is memory that solvers share for the states that they find. It is
// safe for concurrent use.
type Budget struct{ shared *memory.Budget }

// NewBudget returns a budget of so many bytes.
func NewBudget(bytes int64) *Budget { return &Budget{memory.NewBudget(bytes)} }
