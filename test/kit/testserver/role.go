package testserver

import (
	"crypto/rand"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// NewRole creates a role that may only log in, and returns its name and its URL for a database.
func NewRole(tb testing.TB, databaseURL string) (name, roleURL string) {
	tb.Helper()
	u, err := url.Parse(databaseURL)
	require(tb, err)
	conn, err := pgx.Connect(tb.Context(), databaseURL)
	require(tb, err)
	defer conn.Close(tb.Context())
	name = "role_" + strings.ToLower(rand.Text())
	password := rand.Text()
	_, err = conn.Exec(tb.Context(), "CREATE ROLE "+name+" LOGIN PASSWORD '"+password+"'")
	require(tb, err)
	u.User = url.UserPassword(name, password)
	return name, u.String()
}
