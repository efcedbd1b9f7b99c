package solve

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// processLimit is how many bytes ulimit -d and ulimit -v leave the process. From
// the start, the runtime holds tens of megabytes of data and a gigabyte of addresses.
func processLimit() uint64 {
	var addresses, data, other uint64 // in pages, and 0 if there is no telling
	statm, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(statm), &addresses, &other, &other, &other, &other, &data)
	return min(leftOf(syscall.RLIMIT_AS, addresses), leftOf(syscall.RLIMIT_DATA, data))
}

// leftOf is how many bytes a resource's limit leaves beyond the pages in use.
func leftOf(resource int, pages uint64) uint64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(resource, &limit) != nil {
		return math.MaxUint64
	}
	return limit.Cur - min(pages*uint64(os.Getpagesize()), limit.Cur)
}
