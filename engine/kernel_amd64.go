//go:build !purego

package engine

import "golang.org/x/sys/cpu"

var (
	avx512Kernel = kernel{
		name: "avx512", width: 8, forFew: &avx2Kernel,
		transpose: transposeAVX512, slide: slideAVX512, touching: touchingAVX512, loneGems: loneGemsAVX512, hash: hashAVX512,
		gather: gatherFours, scatter: scatterFours, playSmall: playSmallInLanes,
	}
	avx2Kernel = kernel{
		name: "avx2", width: 4,
		transpose: transposeAVX2, slide: slideAVX2, touching: touchingAVX2, loneGems: loneGemsAVX2, hash: hashAVX2,
		gather: gatherFours, scatter: scatterFours, playSmall: playSmallInLanes,
	}
)

func vectorKernels() (usable []*kernel) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX2 {
		usable = append(usable, &avx512Kernel)
	}
	if cpu.X86.HasAVX2 {
		usable = append(usable, &avx2Kernel)
	}
	return usable
}

// gatherFours leaves to plain Go what does not make up four lanes of two words.
func gatherFours(rows []uint64, stride int, states []uint64, links []link, words int) {
	n := len(links) &^ 3 * oneIf(words > 1)
	if n > 0 {
		gatherAVX2(rows, stride, states, (*uint32)(&links[0]), n, words)
	}
	gatherPortable(rows[n:], stride, states, links[n:], words)
}

// scatterFours leaves to plain Go what does not make up four lanes of two words.
func scatterFours(states, rows []uint64, stride int, lanes []uint16, words int) {
	n := len(lanes) &^ 3 * oneIf(words > 1)
	if n > 0 {
		scatterAVX2(states[:n*words], rows, stride, lanes[:n], words)
	}
	scatterPortable(states[n*words:], rows, stride, lanes[n:], words)
}

func playSmallInLanes(floor uint64, from []smallState, to *[smallBatch]smallMoves) {
	playSmallAVX2(floor, &from[0].pieces, len(to[:len(from)]), &to[0].pieces[0])
}
