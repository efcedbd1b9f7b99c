package worker

import "time"

// SplitSooner is for hard boards that take only some tenths of a second. Call it before any worker runs.
func SplitSooner() {
	splitAfter = time.Millisecond
	splitInterval = time.Millisecond
}
