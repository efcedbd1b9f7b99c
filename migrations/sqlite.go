package migrations

import (
	"embed"
	"io/fs"
)

//go:embed sqlite/*.sql
var sqliteFiles embed.FS

// SQLite returns the migrations of the local memo. They apply in the order of
// their names, and one that has been released never changes.
func SQLite() fs.FS {
	files, err := fs.Sub(sqliteFiles, "sqlite")
	if err != nil {
		panic(err) // only for a malformed name
	}
	return files
}
