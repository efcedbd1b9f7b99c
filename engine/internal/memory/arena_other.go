//go:build !linux || purego

package memory

import "runtime/debug"

// growMemory takes its memory from Go's heap. The old and the new both count
// against the budget while one is copied to the other.
func growMemory(budget *Account, old []byte, size int) (memory []byte, ok bool) {
	if !budget.take(size) {
		return nil, false
	}
	if size >= 4*hugePageSize {
		debug.FreeOSMemory() // the arrays that were outgrown no longer count against the budget
	}
	memory = make([]byte, size)
	copy(memory, old)
	budget.give(len(old))
	return memory, true
}

func freeMemory(budget *Account, memory []byte) { budget.give(len(memory)) }
