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

const tooManyPositions = "too many positions"

var limitAdvice = []advice{
	{solve.OutOfMemory, " (--memory)"},
	{solve.OutOfTime, " (--timeout)"},
	{tooManyPositions, " (--max-positions)"},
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
func Advise(failure string) string { return withAdvice(adviseOnLimits(failure), serverAdvice) }

// limitMet matches a clause that tells of a limit. Such a clause may have been
// stored, so only its text is sure to be there. An analysis may have several.
var limitMet = regexp.MustCompile(`(^|[:;] )(` + solve.OutOfMemory + `|` + solve.OutOfTime + `|` + tooManyPositions + `)(: [^;\n]*|$)`)

func adviseOnLimits(text string) string {
	return limitMet.ReplaceAllStringFunc(text, func(match string) string {
		clause := strings.TrimLeft(match, ":; ")
		return strings.TrimSuffix(match, clause) + withAdvice(clause, limitAdvice)
	})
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
	return adviseOnLimits(text)
}

// ExplainAttr is [Explain] for a log record, as a [slog.HandlerOptions.ReplaceAttr].
func ExplainAttr(_ []string, attr slog.Attr) slog.Attr {
	if err, ok := attr.Value.Any().(error); ok {
		return slog.String(attr.Key, Explain(err))
	}
	return attr
}
