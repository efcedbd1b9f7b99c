package local

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/fangems/fangems/internal/db/sqlitedb"
	"github.com/fangems/fangems/internal/files"
)

// PathFor says where the batches of a memo's server lie: beside the memo, unless
// that is within the user's cache folder. The system may empty that folder, so
// they then lie in the like place within the user's data folder, and stray is
// where some may have been left beside the memo.
func PathFor(memo string) (path, stray string, err error) {
	memo, err = filepath.Abs(memo)
	if err != nil {
		return "", "", err
	}
	extension := filepath.Ext(memo)
	beside := strings.TrimSuffix(memo, extension) + "-batches" + extension
	within, ok := withinCache(beside)
	if !ok {
		return beside, "", nil
	}
	data, err := userDataDir()
	if err != nil {
		return "", "", fmt.Errorf("find the user's data folder: %w", err)
	}
	return filepath.Join(data, within), beside, nil
}

// withinCache returns a file's path from the user's cache folder, whatever links lead to either.
func withinCache(path string) (within string, ok bool) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", false
	}
	for _, pair := range [][2]string{{cache, path}, {files.RealPath(cache), files.RealPath(path)}} {
		if within, err := filepath.Rel(pair[0], pair[1]); err == nil && filepath.IsLocal(within) {
			return within, true
		}
	}
	return "", false
}

func userDataDir() (string, error) {
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return os.UserConfigDir() // Application Support, or AppData
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

const copyBatches = `
	INSERT INTO batches (` + storedColumns + `) SELECT ` + storedColumns + ` FROM old.batches WHERE true ORDER BY rowid ON CONFLICT DO NOTHING;
	INSERT INTO pages SELECT * FROM old.pages WHERE true ON CONFLICT DO NOTHING;
	INSERT INTO sheets SELECT * FROM old.sheets WHERE true ON CONFLICT DO NOTHING`

const storedColumns = "id, name, max_moves, timeout_ns, files, cancelled, round, total, finished, memo_hits, invalid, gave_up, created_at, round_at, changed_at"

// adoptStray moves the batches of config.Stray, if there is such a file, into the open one.
func adoptStray(ctx context.Context, db *sqlitedb.DB, config Config) error {
	stray, err := os.Stat(config.Stray)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if own, err := os.Stat(config.Path); err == nil && os.SameFile(own, stray) {
		return nil
	}
	if err := db.Absorb(ctx, config.Stray, copyBatches); err != nil {
		return fmt.Errorf("%w; stop any server that uses it, or name it to use it where it is", err)
	}
	config.Logger.Info("moved the batches out of the cache folder", "from", config.Stray, "to", config.Path)
	return nil
}
