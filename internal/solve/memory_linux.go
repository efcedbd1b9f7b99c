package solve

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// processLimit is how many bytes ulimit -d and ulimit -v leave the process.
func processLimit() uint64 {
	addresses := rlimit(syscall.RLIMIT_AS)
	if addresses < math.MaxUint64 {
		addresses -= min(reservedAddresses(), addresses)
	}
	return min(rlimit(syscall.RLIMIT_DATA), addresses)
}

func rlimit(resource int) uint64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(resource, &limit) != nil {
		return math.MaxUint64
	}
	return limit.Cur
}

// reservedAddresses is over a gigabyte from the start, since the runtime reserves that. It is 0 if there is no telling.
func reservedAddresses() uint64 {
	var pages uint64
	statm, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(statm), &pages)
	return pages * uint64(os.Getpagesize())
}
