// Package migrations holds the schemas as numbered SQL files.
package migrations

import (
	"embed"
	"io/fs"
)

//go:embed postgres/*.sql
var postgresFiles embed.FS

// Postgres returns the migrations of the shared memo and the cluster, in goose's
// format. They apply in the order of their names, and one that has been
// released never changes.
func Postgres() fs.FS {
	files, _ := fs.Sub(postgresFiles, "postgres") // fails only for a malformed name
	return files
}
