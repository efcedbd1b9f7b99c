// Package compat checks that the data which a release stored keeps opening, and
// that generate still makes the same boards from a seed. testdata/README.md says
// how the fixtures were made.
package compat
