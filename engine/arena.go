package engine

import "unsafe"

// An arena is a growing array that is paid for from a budget. Its memory may
// lie outside Go's heap, so its items hold no pointers.
type arena[T uint64 | link | plan | edge] struct {
	items  []T
	memory []byte
}

const (
	pageSize     = 4 << 10
	hugePageSize = 2 << 20
)

// reserve makes the arena at least n items long, and keeps its contents.
func (a *arena[T]) reserve(budget *Budget, n int) bool { return n <= len(a.items) || a.grow(budget, n) }

func (a *arena[T]) grow(budget *Budget, n int) bool {
	itemSize := int(unsafe.Sizeof(*new(T)))
	need := n * itemSize

	// Grow in strides, but not so far that one arena starves the others.
	stride := max(need/4, hugePageSize)
	if need < hugePageSize/16 {
		stride = 3 * need
	}
	size := need + int(min(int64(stride), budget.free.Load()/8)) + pageSize - 1
	if size -= size % pageSize; size-size%hugePageSize >= need {
		size -= size % hugePageSize
	}

	memory, ok := growMemory(budget, a.memory, size)
	if ok {
		a.memory, a.items = memory, unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), size/itemSize)
	}
	return ok
}

func (a *arena[T]) bytes() int { return len(a.memory) }

func (a *arena[T]) release(budget *Budget) {
	memory := a.memory
	*a = arena[T]{}
	if memory != nil {
		freeMemory(budget, memory)
	}
}
