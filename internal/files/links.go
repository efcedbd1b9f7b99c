package files

import (
	"os"
	"path/filepath"
	"strings"
)

// RealPath returns the absolute path, with no links in it, at which a file is or would be made.
func RealPath(path string) string {
	if !filepath.IsAbs(path) {
		// Joining would clean the path, which is wrong for ".." after a link.
		if here, err := os.Getwd(); err == nil {
			path = here + string(filepath.Separator) + path
		}
	}
	return resolve(path, 255)
}

// resolve follows at most so many links that point at nothing yet.
func resolve(path string, links int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	folder, name := filepath.Split(strings.TrimRight(path, string(filepath.Separator)))
	if folder == "" || name == "" {
		return path
	}
	folder = resolve(folder, links)
	path = filepath.Join(folder, name)
	target, err := os.Readlink(path)
	if err != nil || links == 0 {
		return path
	}
	if !filepath.IsAbs(target) {
		target = folder + string(filepath.Separator) + target
	}
	return resolve(target, links-1)
}
