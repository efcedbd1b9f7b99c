package solve

import (
	"github.com/KimMachineGun/automemlimit/memlimit"
)

// defaultMemory is half of what the machine or its container allows.
func defaultMemory() int64 {
	allowed, err := memlimit.FromSystem()
	if err != nil {
		allowed = 2 << 30 // a guess that any current machine can meet
	}
	if container, err := memlimit.FromCgroup(); err == nil {
		allowed = min(allowed, container)
	}
	return int64(allowed / 2)
}
