// Package hint forwards to package progress.
package hint

import "github.com/fangems/fangems/internal/progress"

// Text is [progress.Advise].
func Text(failure string) string { return progress.Advise(failure) }
