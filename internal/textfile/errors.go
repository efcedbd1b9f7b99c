package textfile

import (
	"errors"
	"fmt"
)

// A ContentError is a fault in what an input holds, as opposed to a failure to read it.
type ContentError struct{ Err error }

func (e ContentError) Error() string { return e.Err.Error() }

func (e ContentError) Unwrap() error { return e.Err }

// Convert tells a user what to do about a file in another encoding.
const Convert = "save each file as UTF-8, or convert it with `iconv -f ENCODING -t UTF-8`"

// Causes of a [ContentError].
var (
	ErrBinary   = errors.New("binary data, or text in another encoding: " + Convert)
	ErrTooLarge = errors.New("the input is too large")
)

func contentErrorf(format string, args ...any) error {
	return ContentError{fmt.Errorf(format, args...)}
}
