package pgdb

import (
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"
)

var (
	// ErrReadOnly says that Postgres is a standby, or is set to refuse writes.
	ErrReadOnly = errors.New("Postgres is read-only") //nolint:staticcheck // a name
	// ErrSilent is the error of a call that ran past its deadline.
	ErrSilent = fmt.Errorf("no answer from Postgres for %v", CallTimeout)

	errNoPrimary = fmt.Errorf("%w on every host that answers", ErrReadOnly)
)

// The codes of Postgres's errors that are told apart.
const (
	readOnlyTransaction   = "25006"
	noSchemaToCreateIn    = "3F000"
	deadlock              = "40P01"
	insufficientPrivilege = "42501"
	duplicateObject       = "42710"
	duplicateFunction     = "42723"
	undefinedColumn       = "42703"
	undefinedFunction     = "42883"
	undefinedTable        = "42P01"
	duplicateTable        = "42P07"
)

// code is "" for an error that Postgres did not send.
func code(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}

func misfitsSchema(err error) bool {
	c := code(err)
	return c == undefinedTable || c == undefinedColumn || c == undefinedFunction
}

// message is Postgres's own words, without their code.
func message(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Message
	}
	return err.Error()
}

// MayPass reports whether trying again could mend an error of Postgres or of
// the link to it. Faults in the statement, the data or the schema stay.
func MayPass(err error) bool {
	if errors.Is(err, ErrSchema) {
		return false
	}
	full := code(err)
	switch class := full[:min(2, len(full))]; class {
	case "0A", "22", "23", "42", "54":
		return false
	}
	return true
}
