// Package hint forwards to package progress.
package hint

import "github.com/fangems/fangems/internal/progress"

// Error is [progress.Explain].
func Error(err error) string { return progress.Explain(err) }

// Text is [progress.Advise].
func Text(failure string) string { return progress.Advise(failure) }
