package batch

import "runtime/debug"

// versionStamp is set by the linker's -X, in a release or an image that is given a version.
var versionStamp string

// ProgramVersion names this build, as each [Worker] and the server report it: the
// stamped version, or else the one that the Go tool took from the tag or commit.
func ProgramVersion() string {
	if versionStamp != "" {
		return versionStamp
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "v0.0.0-unknown"
}
