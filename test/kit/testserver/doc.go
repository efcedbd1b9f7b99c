// Package testserver runs private Redis and Postgres servers on loopback, for
// tests, the soak and the benchmark.
//
// Functions that take a [testing.TB] clean up after the test, and skip it if
// the server is not installed. [StartRedis] and [StartPostgres] are for other
// programs. No process or folder outlives the program that started it, even
// one that is killed.
package testserver
