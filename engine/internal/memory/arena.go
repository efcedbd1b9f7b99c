package memory

import "unsafe"

// An Arena is a growing array that is paid for from a budget. Its memory may
// lie outside Go's heap, so its items hold no pointers.
type Arena[T any] struct {
	Items  []T
	memory []byte
}

const (
	pageSize     = 4 << 10
	hugePageSize = 2 << 20
)

// Reserve makes the arena at least n items long, and keeps its contents.
// It reports false if the budget cannot pay.
func (a *Arena[T]) Reserve(budget *Account, n int) bool {
	if n <= len(a.Items) {
		return true
	}
	return a.grow(budget, n)
}

func (a *Arena[T]) grow(budget *Account, n int) bool {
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
		a.Items = unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), size/itemSize)
	}
	return ok
}

// Release empties the arena, and gives its memory back.
func (a *Arena[T]) Release(budget *Account) {
	memory := a.memory
	*a = Arena[T]{}
	if memory != nil {
		freeMemory(budget, memory)
	}
}
