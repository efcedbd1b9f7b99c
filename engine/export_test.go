package engine

import (
	"github.com/fangems/fangems/engine/internal/memory"
	"github.com/fangems/fangems/engine/internal/search/breadth"
)

// General is the search of the boards that are not small.
func (s *Solver) General() *breadth.Search { return s.general }

// Shared is the budget as solvers see it.
func (b *Budget) Shared() *memory.Budget { return b.shared }
