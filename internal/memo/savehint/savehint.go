// Package savehint lets the caller of a memo's Save spare it some work. The hint
// travels in the context, so it passes through any wrapper, and any memo may ignore it.
package savehint

import "context"

type uncountedKey struct{}

// Uncounted marks a Save whose count nobody reads. The memo ends up knowing the
// same, but may count an entry that told it nothing new.
func Uncounted(ctx context.Context) context.Context {
	return context.WithValue(ctx, uncountedKey{}, true)
}

// IsUncounted reports whether ctx comes from [Uncounted].
func IsUncounted(ctx context.Context) bool { return ctx.Value(uncountedKey{}) != nil }
