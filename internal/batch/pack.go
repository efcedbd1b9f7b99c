package batch

import (
	"fmt"
	"strconv"
)

// MaxPack is the most jobs that a task can carry.
const MaxPack = 4096

// ParsePack reads a number of jobs to a task, or "auto", which is 0.
func ParsePack(s string) (int, error) {
	if s == "auto" {
		return 0, nil
	}
	n, err := strconv.Atoi(s)
	if err != nil || n < 1 || n > MaxPack {
		return 0, fmt.Errorf("want auto, or a whole number from 1 to %d", MaxPack)
	}
	return n, nil
}
