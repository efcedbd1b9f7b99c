//go:build !linux

package main

import (
	"fmt"
	"os"
)

func main() {
	fmt.Fprintln(os.Stderr, "bench: it pins and measures processes in ways that only Linux offers")
	os.Exit(1)
}
