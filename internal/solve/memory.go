package solve

import (
	"fmt"
	"runtime"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
)

// slotBytes is a generous bound on what a slot takes outside the budget.
const slotBytes = 8 << 20

// defaultMemory is half of what the machine, its container and ulimit allow.
func defaultMemory() int64 {
	allowed, err := memlimit.FromSystem()
	if err != nil {
		allowed = 2 << 30 // a guess that any current machine can meet
	}
	if container, err := memlimit.FromCgroup(); err == nil {
		allowed = min(allowed, container)
	}
	return int64(min(allowed, processLimit()) / 2)
}

// countSlots checks a number of jobs, where 0 means one for each core. Past a
// ulimit the runtime would crash, so that bounds it too.
func countSlots(jobs int, ulimit uint64) (int, error) {
	most := int(min(max(ulimit/slotBytes, 1), MaxJobs))
	switch {
	case jobs < 0 || jobs > MaxJobs:
		return 0, fmt.Errorf("the number of jobs is %d, and must be from 1 to %d, or 0 for one for each core", jobs, MaxJobs)
	case jobs > most:
		return 0, fmt.Errorf("the number of jobs is %d, and the %s that ulimit leaves have room for %d", jobs, humanize.IBytes(ulimit), most)
	case jobs == 0:
		return min(runtime.GOMAXPROCS(0), most), nil
	}
	return jobs, nil
}
