// Package compat holds the program to its two promises: programs written for
// the first release keep working, and the data that it stored keeps opening.
// testdata/README.md says how the fixtures were made.
package compat
