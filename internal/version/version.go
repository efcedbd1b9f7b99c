// Package version names this build.
package version

import "runtime/debug"

// release is the version of a build that the Go tool did not stamp.
const release = "v0.1.0"

// String returns the module's version.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return release
}
