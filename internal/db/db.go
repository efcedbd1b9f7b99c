// Package db holds what connecting to Redis and to Postgres have in common: the
// default URLs, and the errors. Its subpackages open each kind of database.
package db

import (
	"errors"
	"fmt"
	"strings"
)

// The defaults, which match docker-compose.yml.
const (
	DefaultRedis    = "redis://127.0.0.1:6379/0"
	DefaultPostgres = "postgres://fangems:fangems@127.0.0.1:5432/fangems?sslmode=disable"
)

// ErrMalformed is wrapped by the error for a URL that cannot be used.
var ErrMalformed = errors.New("cannot be read")

// Malformed refuses a URL without quoting it or its parser, since there is no
// telling which part of it is the password.
func Malformed(service, example string) error {
	return fmt.Errorf("the %s URL %w: write it like %s, and percent-encode any of / ? # @ %% in the password", service, ErrMalformed, example)
}

// Ambiguous reports whether a password seems to hold an unescaped separator. A
// parser would take the rest of it for a host, a database or an option, and
// errors quote those.
func Ambiguous(url string) bool {
	_, rest, isURL := strings.Cut(url, "://")
	end := strings.IndexAny(rest, "/?#")
	if !isURL || end < 0 {
		return false
	}
	// A password that began before the separator has also ended before it.
	passwordEnded := strings.Contains(rest[:end], "@") || !strings.Contains(rest[:end], ":")
	rest, fragment, _ := strings.Cut(rest[end:], "#")
	path, query, _ := strings.Cut(rest, "?")
	for option := range strings.SplitSeq(query, "&") {
		name, _, _ := strings.Cut(option, "=")
		if strings.Contains(name, "@") || path == "" && strings.Contains(option, "@") && !passwordEnded {
			return true
		}
	}
	return strings.Contains(path+fragment, "@")
}

// A ServerError says that Redis or Postgres could not be used at the start.
type ServerError struct {
	Service string // "Redis" or "Postgres"
	Place   string // its host and port
	Refused bool   // it answered and refused, as for a wrong password
	Err     error
}

func (e *ServerError) Error() string {
	verb := "reach"
	if e.Refused {
		verb = "use"
	}
	cause := strings.Join(strings.Fields(e.Err.Error()), " ")
	return fmt.Sprintf("cannot %s %s at %s: %s", verb, e.Service, e.Place, cause)
}

func (e *ServerError) Unwrap() error { return e.Err }
