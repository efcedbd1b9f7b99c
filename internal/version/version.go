// Package version forwards to package batch.
package version

import "github.com/fangems/fangems/internal/batch"

// String is [batch.ProgramVersion].
func String() string { return batch.ProgramVersion() }
