//go:build !linux

package solve

import "math"

// processLimit is no limit, since only Linux holds mapped memory to a ulimit.
func processLimit() uint64 { return math.MaxUint64 }
