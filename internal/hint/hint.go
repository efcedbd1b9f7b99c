// Package hint adds the command's advice to what the library reports. The
// library names no flag and no Compose command, since its callers have neither.
package hint

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/fangems/fangems/internal/db/address"
	"github.com/fangems/fangems/internal/solve"
)

// Error returns err's text, with a hint after the part that one can help with.
func Error(err error) string {
	text := err.Error()
	if server, ok := errors.AsType[*address.ServerError](err); ok {
		text = strings.Replace(text, server.Error(), Text(server.Error()), 1)
	}
	if gaveUp, ok := errors.AsType[*solve.GaveUpError](err); ok {
		text = strings.Replace(text, gaveUp.Reason, Text(gaveUp.Reason), 1)
	}
	return memoAdvice.Replace(text)
}

var memoAdvice = strings.NewReplacer(
	"'fangems memo verify' can repair it", "run 'fangems memo verify --repair'",
	"'fangems memo verify' can check", "'fangems memo verify --all' can check",
)

// Text is [Error] for a failure that comes as text: the reason for giving up
// on a case, or the queue's error in a status. A reason that was stored with
// its hint gets no second one.
func Text(failure string) string {
	for _, h := range hints {
		if strings.HasPrefix(failure, h.opening) {
			return strings.TrimSuffix(failure, h.advice) + h.advice
		}
	}
	return memoAdvice.Replace(failure)
}

var hints = []struct{ opening, advice string }{
	{solve.OutOfMemory, " (--memory)"},
	{solve.OutOfTime, " (--timeout)"},
	{"too many positions", " (--max-positions)"},
	{"cannot reach Redis at ", startServer("redis")},
	{"cannot reach Postgres at ", startServer("postgres")},
	{"cannot use Redis at ", "; check " + setting("redis")},
	{"cannot use Postgres at ", "; check " + setting("postgres")},
}

func startServer(service string) string {
	return fmt.Sprintf("; start one with `docker compose up -d %s`, or name yours with %s", service, setting(service))
}

func setting(flag string) string { return "--" + flag + " or FANGEMS_" + strings.ToUpper(flag) }

// Attr is [Error] for a log record, as a [slog.HandlerOptions.ReplaceAttr].
func Attr(_ []string, attr slog.Attr) slog.Attr {
	if err, ok := attr.Value.Any().(error); ok {
		return slog.String(attr.Key, Error(err))
	}
	return attr
}

// A UsageError is a mistake on the command line, whose hint is the command's help.
type UsageError struct{ error }

func (e UsageError) Unwrap() error { return e.error }

// Usagef formats a [UsageError].
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }
