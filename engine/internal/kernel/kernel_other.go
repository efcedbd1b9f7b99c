//go:build !amd64 || purego

package kernel

func vectorKernels() []*Kernel { return nil }
