package main

import (
	"slices"
	"strconv"

	"github.com/spf13/pflag"
)

// An override says that a typed flag sets aside the variable of another flag,
// which would otherwise defeat it or be refused with it.
type override struct {
	typed     string
	variables []string                          // by their flags' names
	when      func(typed, variable string) bool // of the two values
}

// overrides hold for every command that has both flags.
var overrides = []override{
	// Which memo, and whose batches.
	{"cache", []string{"cluster", "no-cache"}, inUse},
	{"no-cache", []string{"cluster"}, inUse},
	{"batches", []string{"cluster"}, inUse},

	// What is written, and where.
	{"output", []string{"out-dir"}, inUse},
	{"format", []string{"fields"}, func(format, _ string) bool { return format == "judge" }},
	{"fields", []string{"format"}, func(fields, format string) bool { return fields != "" && format == "judge" }},
	{"log-level", []string{"quiet"}, inUse},

	// Which boards are made.
	{"count", []string{"per-length"}, inUse},
	{"per-length", []string{"count"}, inUse},
	{"moves", []string{"max-moves"}, goesPast},
	{"max-moves", []string{"moves"}, func(limit, moves string) bool { return goesPast(moves, limit) }},
	{"unsolvable", []string{"moves", "per-length", "unique", "hardest"}, inUse},
	{"moves", []string{"unsolvable"}, inUse},
	{"unique", []string{"unsolvable"}, inUse},
	{"hardest", []string{"unsolvable"}, inUse},
	{"size", []string{"template"}, inUse},

	// What is a fault.
	{"strict", []string{"exact"}, func(strict, _ string) bool { return strict == "false" }},
}

// overridden reports whether the command line sets aside the value that a flag's variable holds.
func overridden(flags *pflag.FlagSet, name, value string) bool {
	return slices.ContainsFunc(overrides, func(o override) bool {
		flag := flags.Lookup(o.typed)
		return slices.Contains(o.variables, name) && wasTyped(flag) && o.when(flag.Value.String(), value)
	})
}

// inUse is false for a flag that was typed to turn it off, as --no-cache=false.
func inUse(typed, _ string) bool { return typed != "" && typed != "false" }

// goesPast reports whether a range of lengths goes past a move limit.
func goesPast(moves, limit string) bool {
	lengths, rangeErr := parseRange(moves)
	most, limitErr := strconv.Atoi(limit)
	return rangeErr == nil && limitErr == nil && most > 0 && lengths.Max > most
}
