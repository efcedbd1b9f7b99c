package progress

import (
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"strings"

	"github.com/fangems/fangems/internal/db"
	"github.com/fangems/fangems/internal/solve"
)

// The library's own errors name no flag and no Compose command, since its
// callers have neither. Advice follows a failure that starts with its cause.
type advice struct{ cause, text string }

var limitAdvice = []advice{
	{solve.OutOfMemory, " (--memory)"},
	{solve.OutOfTime, " (--timeout)"},
	{"too many positions", " (--max-positions)"},
}

var serverAdvice = []advice{
	{"cannot reach Redis at ", startServer("redis")},
	{"cannot reach Postgres at ", startServer("postgres")},
	{"cannot use Redis at ", "; check " + setting("redis")},
	{"cannot use Postgres at ", "; check " + setting("postgres")},
}

func startServer(service string) string {
	return fmt.Sprintf("; start one with `docker compose up -d %s`, or name yours with %s", service, setting(service))
}

func setting(flag string) string { return "--" + flag + " or FANGEMS_" + strings.ToUpper(flag) }

// Advise adds what a user of the command can do about a failure, such as the
// reason for giving up on a case. One that was stored with its advice gets no more.
func Advise(failure string) string {
	// An analysis may have met several limits.
	parts := strings.Split(failure, "; ")
	for i, part := range parts {
		parts[i] = withAdvice(part, limitAdvice)
	}
	return withAdvice(strings.Join(parts, "; "), serverAdvice)
}

func withAdvice(failure string, known []advice) string {
	for _, a := range known {
		if strings.HasPrefix(failure, a.cause) {
			return strings.TrimSuffix(failure, a.text) + a.text
		}
	}
	return failure
}

// Explain returns err's text, with advice after the part that it is about.
func Explain(err error) string {
	text := err.Error()
	if server, ok := errors.AsType[*db.ServerError](err); ok {
		text = strings.Replace(text, server.Error(), Advise(server.Error()), 1)
	}
	// A search's reason may have been stored, so only its text is sure to be there.
	return searchReason.ReplaceAllStringFunc(text, Advise)
}

var searchReason = regexp.MustCompile(`\b(` + solve.OutOfMemory + `|` + solve.OutOfTime + `): the search [^;\n]*`)

// ExplainAttr is [Explain] for a log record, as a [slog.HandlerOptions.ReplaceAttr].
func ExplainAttr(_ []string, attr slog.Attr) slog.Attr {
	if err, ok := attr.Value.Any().(error); ok {
		return slog.String(attr.Key, Explain(err))
	}
	return attr
}
