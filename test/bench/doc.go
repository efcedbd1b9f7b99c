// Command bench measures fangems and prints the tables of docs/performance.md.
// Standard error names each figure that misses its target.
//
// Each figure is a ratio of whole processes that take turns in one run, and no
// run counts unless its output equals the others'. It needs Linux, and Redis and
// Postgres installed for the cluster's rows, of which it starts private ones.
// Run it from the project's top folder:
//
//	go run ./test/bench --tuned PATH --published PATH --chart chart.svg
package main
