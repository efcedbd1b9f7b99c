// Package engine knows the Fans and Gems puzzle: its boards, its rules, the
// key under which a board is remembered, and the search for the answer. It
// does no I/O.
//
// The answer to a board is the shortest sequence of the moves D, L, R and U
// that leaves no gem, and among the shortest the first in alphabetical order.
package engine

//go:generate go run -C internal/kernel/asmgen . -out ../kernel_amd64.s -stubs ../stubs_amd64.go -pkg kernel

// Version identifies the search that produced a stored [Result]. It rises when
// a fault is corrected, so that results from before the fix can be purged.
const Version = 1
