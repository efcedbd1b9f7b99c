// Command asmgen writes the engine's AVX2 and AVX-512 kernels. Run it with
// "go generate ./engine". The portable kernel says what each loop must do.
package main

import (
	. "github.com/mmcloughlin/avo/build"
)

// The parts of a workspace, in vectors, as in ../workspace.go.
const (
	rowsAt      = 4
	rowStride   = 65
	goneAt      = 1632
	hashesAt    = 2 * goneAt
	scratchAt   = hashesAt + 64
	talliesAt   = scratchAt
	tallyStride = 6
)

const maxCorridor = 32

func main() {
	ConstraintExpr("!purego")
	for _, set := range []isa{avx2, avx512} {
		set.transpose()
		set.slide()
		set.touching()
		set.loneGems()
		set.hash()
	}
	gather()
	scatter()
	avx2.slideBothWays() // the narrow layers that mix moves are left to AVX2
	playSmall()
	Generate()
}
