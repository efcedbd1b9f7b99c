package engine

import "unsafe"

// An arena is a growing array that is paid for from a budget. Its memory may
// lie outside Go's heap, so its items hold no pointers.
type arena[T uint16 | uint32 | uint64 | link | moveSet | edge] struct {
	items  []T
	memory []byte
}

const (
	pageSize     = 4 << 10
	hugePageSize = 2 << 20
)

// reserve makes the arena at least n items long, and keeps its contents.
// It reports false if the budget cannot pay.
func (a *arena[T]) reserve(budget *account, n int) bool {
	if n <= len(a.items) {
		return true
	}
	return a.grow(budget, n)
}

func (a *arena[T]) grow(budget *account, n int) bool {
	itemSize := int(unsafe.Sizeof(*new(T)))
	need := n * itemSize

	// Take more than is needed, to grow seldom, but no more than an eighth of
	// the free budget, which the other arenas need too.
	headroom := max(need/4, hugePageSize)
	if need < hugePageSize/16 {
		headroom = 3 * need
	}
	size := need + int(min(int64(headroom), budget.free.Load()/8)) + pageSize - 1
	size -= size % pageSize
	if size-size%hugePageSize >= need {
		size -= size % hugePageSize
	}

	memory, ok := growMemory(budget, a.memory, size)
	if ok {
		a.memory = memory
		a.items = unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), size/itemSize)
	}
	return ok
}

func (a *arena[T]) release(budget *account) {
	memory := a.memory
	*a = arena[T]{}
	if memory != nil {
		freeMemory(budget, memory)
	}
}
