package web

import (
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/solve"
)

const maxNameLength = 255

// A query reads a request's parameters, and keeps the first fault.
type query struct {
	values url.Values
	err    error
}

// parseQuery refuses a parameter that the route does not take, since a
// misspelt limit would otherwise change answers in silence.
func parseQuery(raw string, known []string) (*query, error) {
	if raw == "" {
		return &query{}, nil
	}
	values, err := url.ParseQuery(raw)
	if err != nil {
		return nil, problemf(http.StatusBadRequest, "the query is malformed: %v", err)
	}
	for name := range values {
		switch {
		case len(known) == 0:
			return nil, problemf(http.StatusBadRequest, "unknown parameter %.40q: this route takes none", name)
		case !slices.Contains(known, name):
			return nil, problemf(http.StatusBadRequest, "unknown parameter %.40q: this route takes %s", name, strings.Join(known, ", "))
		}
	}
	return &query{values: values}, nil
}

func (q *query) refuse(name, want string) {
	if q.err == nil {
		q.err = problemf(http.StatusBadRequest, "%s is %.40q: %s", name, q.values.Get(name), want)
	}
}

func (q *query) number(name string, fallback, most int) int {
	if !q.values.Has(name) {
		return fallback
	}
	n, err := strconv.Atoi(q.values.Get(name))
	if err != nil || n < 0 || n > most {
		q.refuse(name, "want a whole number from 0 to "+strconv.Itoa(most))
	}
	return n
}

// flag reads a parameter that is true by its mere presence too.
func (q *query) flag(name string, fallback bool) bool {
	if !q.values.Has(name) {
		return fallback
	}
	value, err := strconv.ParseBool(q.values.Get(name))
	if q.values.Get(name) == "" {
		return true
	} else if err != nil {
		q.refuse(name, "want true or false")
	}
	return value
}

// choice returns "" if the parameter is absent or empty.
func (q *query) choice(name string, choices ...string) string {
	value := q.values.Get(name)
	if value != "" && !slices.Contains(choices, value) {
		q.refuse(name, "want one of "+strings.Join(choices, ", "))
	}
	return value
}

// timeout reads a time for one board of at most longest, where 0 means no limit.
func (q *query) timeout(fallback, longest time.Duration) time.Duration {
	if !q.values.Has("timeout") {
		return fallback
	}
	d, err := time.ParseDuration(q.values.Get("timeout"))
	switch {
	case err != nil || d <= 0:
		q.refuse("timeout", "want a length of time, such as 500ms or 30s")
	case longest > 0 && d > longest:
		q.refuse("timeout", "this server allows at most "+longest.String())
	}
	return d
}

func (q *query) limits(defaults solve.Limits, longest time.Duration) solve.Limits {
	return solve.Limits{
		MaxMoves: q.number("max-moves", defaults.MaxMoves, math.MaxInt32),
		Timeout:  q.timeout(defaults.Timeout, longest),
		Remember: parsed(q, "remember", defaults.Remember, solve.ParseRemember),
	}
}

// parsed reads a parameter with parse, whose error says what it wants.
func parsed[T any](q *query, name string, fallback T, parse func(string) (T, error)) T {
	if !q.values.Has(name) {
		return fallback
	}
	value, err := parse(q.values.Get(name))
	if err != nil {
		q.refuse(name, err.Error())
	}
	return value
}

// name takes any name that a file can have, and replaces the characters that
// terminals, logs or Postgres cannot hold.
func (q *query) name() string {
	name := q.values.Get("name")
	if utf8.RuneCountInString(name) > maxNameLength {
		q.refuse("name", "want at most "+strconv.Itoa(maxNameLength)+" characters")
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return utf8.RuneError
		}
		return r
	}, name)
}

func (q *query) writeOptions() corpus.WriteOptions {
	options := corpus.WriteOptions{Format: corpus.JSONL}
	if format := q.choice("format", string(corpus.JSONL), string(corpus.Judge), string(corpus.CSV)); format != "" {
		options.Format = corpus.Format(format)
	}
	fields, err := corpus.AnswerRecords.ParseFields(q.values.Get("fields"))
	if err != nil {
		q.refuse("fields", err.Error())
	}
	options.Fields = fields
	return options
}
