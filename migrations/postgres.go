// Package migrations holds the schemas as numbered SQL files, for goose.
package migrations

import (
	"embed"
	"io/fs"
)

//go:embed postgres/*.sql
var postgresFiles embed.FS

// Postgres returns the migrations of the shared memo and the cluster.
func Postgres() fs.FS {
	files, _ := fs.Sub(postgresFiles, "postgres") // fails only for a malformed name
	return files
}
