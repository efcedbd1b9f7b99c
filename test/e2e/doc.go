// Package e2e tests the cluster from outside: the built program runs as real
// processes against private servers, and meets real faults. The tests need Linux.
package e2e
