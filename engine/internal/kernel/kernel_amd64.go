//go:build !purego

package kernel

import (
	"golang.org/x/sys/cpu"

	"github.com/fangems/fangems/engine/internal/puzzle"
)

var (
	avx512Kernel = Kernel{
		Name: "avx512", Width: 8, ForFew: &avx2Kernel,
		Transpose: transposeAVX512, Slide: slideAVX512, Touching: touchingAVX512, LoneGems: loneGemsAVX512, Hash: hashAVX512,
		Gather: gatherFours, Scatter: scatterFours, PlaySmall: playSmallInLanes,
	}
	avx2Kernel = Kernel{
		Name: "avx2", Width: 4, SlideBothWays: slideBothWaysAVX2,
		Transpose: transposeAVX2, Slide: slideAVX2, Touching: touchingAVX2, LoneGems: loneGemsAVX2, Hash: hashAVX2,
		Gather: gatherFours, Scatter: scatterFours, PlaySmall: playSmallInLanes,
	}
)

func vectorKernels() (usable []*Kernel) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX2 {
		usable = append(usable, &avx512Kernel)
	}
	if cpu.X86.HasAVX2 {
		usable = append(usable, &avx2Kernel)
	}
	return usable
}

// gatherFours leaves to plain Go what does not make up four lanes of two words.
func gatherFours(rows []uint64, stride int, states []uint64, links []puzzle.Link, words int) {
	n := len(links) &^ 3 * OneIf(words > 1)
	if n > 0 {
		gatherAVX2(rows, stride, states, (*uint32)(&links[0]), n, words)
	}
	gatherPortable(rows[n:], stride, states, links[n:], words)
}

// scatterFours leaves to plain Go what does not make up four lanes of two words.
func scatterFours(states, rows []uint64, stride int, lanes []uint16, words int) {
	n := len(lanes) &^ 3 * OneIf(words > 1)
	if n > 0 {
		scatterAVX2(states[:n*words], rows, stride, lanes[:n], words)
	}
	scatterPortable(states[n*words:], rows, stride, lanes[n:], words)
}

func playSmallInLanes(floor uint64, from []SmallState, to *[SmallBatch]SmallMoves) {
	playSmallAVX2(floor, &from[0].Pieces, len(to[:len(from)]), &to[0].Pieces[0])
}
