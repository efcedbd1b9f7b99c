// Package page holds the web page: plain ES modules and CSS, served as written.
package page

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"net/http"
	"path"
	"time"
)

//go:embed static
var files embed.FS

// Index is the name of the page itself.
const Index = "index.html"

// Serve replies with the named file, or reports false if there is none.
func Serve(w http.ResponseWriter, r *http.Request, name string) bool {
	content, err := files.ReadFile("static/" + name)
	if err != nil {
		return false
	}
	w.Header().Set("Content-Type", contentType(name))
	// Browsers ask again each time, so an upgrade never mixes old and new modules.
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(content)))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	return true
}

// contentType does not ask package mime, whose answer depends on the machine:
// some Windows registries call JavaScript text/plain, which browsers will not run.
func contentType(name string) string {
	switch path.Ext(name) {
	case ".html":
		return "text/html; charset=utf-8"
	case ".css":
		return "text/css; charset=utf-8"
	case ".js":
		return "text/javascript; charset=utf-8"
	case ".svg":
		return "image/svg+xml"
	}
	return "application/octet-stream"
}
