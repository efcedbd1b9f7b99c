package worker

import "time"

// The tests' hard boards take only some tenths of a second.
func init() {
	splitSearchAfter = time.Millisecond
	lookInterval = time.Millisecond
}
