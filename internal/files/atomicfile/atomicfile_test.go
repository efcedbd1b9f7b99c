package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestFileAppearsOnlyAtCommit(t *testing.T) {
	unsupported := func(string, fs.FileMode) (*os.File, error) { return nil, errors.ErrUnsupported }
	defer func() { tryUnnamed = createUnnamed }()
	for _, tryUnnamed = range []func(string, fs.FileMode) (*os.File, error){createUnnamed, unsupported} {
		dir := t.TempDir()
		path, want := filepath.Join(dir, "a.out"), ""
		for _, step := range []string{"abort", "commit new", "abort", "commit over it"} {
			f, err := Create(path)
			if err != nil {
				t.Fatal(err)
			}
			if _, err := f.Write([]byte(step)); err != nil {
				t.Fatal(err)
			}
			if got, _ := os.ReadFile(path); string(got) != want {
				t.Errorf("before %q the file holds %q", step, got)
			}
			if step != "abort" {
				want, err = step, f.Commit()
			}
			f.Abort()
			got, _ := os.ReadFile(path)
			if entries, _ := os.ReadDir(dir); err != nil || string(got) != want || len(entries) != min(len(want), 1) {
				t.Errorf("after %q: %v, %q, and the folder holds %v", step, err, got, entries)
			}
		}
	}
}
