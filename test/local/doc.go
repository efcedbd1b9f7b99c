// Package local tests the built program's solve and memo commands, as real processes.
package local
