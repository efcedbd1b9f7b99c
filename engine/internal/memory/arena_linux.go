//go:build !purego

package memory

import "golang.org/x/sys/unix"

// growMemory maps its memory from the system. A mapping grows without a copy,
// goes back the moment it is freed, and can lie on huge pages, which spare a
// large search most of its page faults and TLB misses.
func growMemory(budget *Account, old []byte, size int) (memory []byte, ok bool) {
	if !budget.take(size - len(old)) {
		return nil, false
	}
	var err error
	if old == nil {
		memory, err = unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	} else {
		memory, err = unix.Mremap(old, size, unix.MREMAP_MAYMOVE)
	}
	if err != nil {
		budget.give(size - len(old))
		budget.noteRefusal()
		return nil, false
	}
	if size >= hugePageSize {
		_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // only a hint, which some systems refuse
	}
	return memory, true
}

// noteRefusal records that the system refused memory which the budget allowed.
// What the solvers hold is then all that there is.
func (a *Account) noteRefusal() {
	all := a.size - a.Free()
	a.contended = a.contended || all-a.held > all/16
	a.refused = true
}

func freeMemory(budget *Account, memory []byte) {
	if unix.Munmap(memory) == nil {
		budget.give(len(memory))
	}
}
