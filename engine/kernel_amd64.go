//go:build !purego

package engine

import "golang.org/x/sys/cpu"

var (
	avx512Kernel = kernel{
		name: "avx512", width: 8,
		transpose: transposeAVX512, slide: slideAVX512, touching: touchingAVX512, loneGems: loneGemsAVX512, hash: hashAVX512,
	}
	avx2Kernel = kernel{
		name: "avx2", width: 4,
		transpose: transposeAVX2, slide: slideAVX2, touching: touchingAVX2, loneGems: loneGemsAVX2, hash: hashAVX2,
	}
)

func vectorKernels() (usable []*kernel) {
	if cpu.X86.HasAVX512F {
		usable = append(usable, &avx512Kernel)
	}
	if cpu.X86.HasAVX2 {
		usable = append(usable, &avx2Kernel)
	}
	return usable
}
