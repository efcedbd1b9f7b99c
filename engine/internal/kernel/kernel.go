// Package kernel has the inner loops of the searches, for each instruction set.
package kernel

import (
	"fmt"
	"strings"

	"github.com/fangems/fangems/engine/internal/puzzle"
)

// A Kernel is the inner loops of the search, for one instruction set. They
// take lists of groups, each a count and then that many places in the workspace.
// portable.go and portable_small.go define what each loop does.
type Kernel struct {
	Name  string
	Width int // 64-bit words to a vector

	// ForFew, if not nil, is a narrower kernel that is quicker while most lanes would be empty.
	ForFew *Kernel

	Transpose func(s *Workspace, words, eighths int, back bool)
	Slide     func(s *Workspace, lanes *Vector, corridors []uint16, everywhere bool)
	Touching  func(s *Workspace, pairs []uint16, lanes *[2]Vector)
	LoneGems  func(s *Workspace, groups, neighbours []uint16, stranded, gems *Vector)
	Hash      func(s *Workspace, keys []uint64, eighths int)

	// SlideBothWays, if not nil, does the same as two calls of Slide while no gem is gone:
	// one of the forward lanes, and one of the backward lanes with each corridor reversed.
	SlideBothWays func(s *Workspace, forward, backward *Vector, corridors []uint16)

	Gather    func(rows []uint64, stride int, states []uint64, links []puzzle.Link, words int)
	Scatter   func(states, rows []uint64, stride int, lanes []uint16, words int)
	PlaySmall func(floor uint64, from []SmallState, to *[SmallBatch]SmallMoves)
}

// Names lists the kernels that this machine can run, fastest first.
func Names() []string {
	var names []string
	for _, k := range usable() {
		names = append(names, k.Name)
	}
	return names
}

func usable() []*Kernel { return append(vectorKernels(), &portableKernel) }

// Find returns a kernel by its name. "" and "auto" stand for the fastest.
func Find(name string) (*Kernel, error) {
	for _, k := range usable() {
		if name == k.Name || name == "auto" || name == "" {
			return k, nil
		}
	}
	choices := "auto, " + strings.Join(Names(), ", ")
	if name == "avx512" || name == "avx2" {
		return nil, fmt.Errorf("this processor cannot run the %s kernel: choose from %s", name, choices)
	}
	return nil, fmt.Errorf("there is no kernel %q: choose from %s", name, choices)
}

// OneIf compiles to no branch.
func OneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
