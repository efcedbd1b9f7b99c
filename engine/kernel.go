package engine

import (
	"fmt"
	"strings"
)

//go:generate go run -C asmgen . -out ../kernel_amd64.s -stubs ../kernel_stubs_amd64.go -pkg engine

// A kernel is the inner loops of the search, for one instruction set. They
// take lists of groups, each a count and then that many places in the workspace.
// kernel_portable.go and small_portable.go define what each loop does.
type kernel struct {
	name  string
	width int // 64-bit words to a vector

	// forFew, if not nil, is a narrower kernel that is quicker while most lanes would be empty.
	forFew *kernel

	transpose func(s *workspace, words, eighths int, back bool)
	slide     func(s *workspace, lanes *vector, corridors []uint16, everywhere bool)
	touching  func(s *workspace, pairs []uint16, lanes *vector)
	loneGems  func(s *workspace, groups, neighbours []uint16, stranded, gems *vector)
	hash      func(s *workspace, keys []uint64, eighths int)

	gather    func(rows []uint64, stride int, states []uint64, links []link, words int)
	scatter   func(states, rows []uint64, stride int, lanes []uint16, words int)
	playSmall func(floor uint64, from []smallState, to *[smallBatch]smallMoves)
}

// Kernels lists the slide kernels that this machine can run, fastest first.
// They are among "avx512", "avx2" and "portable", and all give the same results.
func Kernels() []string {
	var names []string
	for _, k := range usableKernels() {
		names = append(names, k.name)
	}
	return names
}

func usableKernels() []*kernel { return append(vectorKernels(), &portableKernel) }

func findKernel(name string) (*kernel, error) {
	for _, k := range usableKernels() {
		if name == k.name || name == "auto" || name == "" {
			return k, nil
		}
	}
	choices := "auto, " + strings.Join(Kernels(), ", ")
	if name == "avx512" || name == "avx2" {
		return nil, fmt.Errorf("this processor cannot run the %s kernel: choose from %s", name, choices)
	}
	return nil, fmt.Errorf("there is no kernel %q: choose from %s", name, choices)
}
