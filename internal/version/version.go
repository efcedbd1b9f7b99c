// Package version names this build.
package version

import "runtime/debug"

// stamp is set by the linker's -X, in a release or an image that is given a version.
var stamp string

// String returns the stamped version, or else the one that the Go tool took
// from the module's tag or commit.
func String() string {
	if stamp != "" {
		return stamp
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "v0.0.0-unknown"
}
