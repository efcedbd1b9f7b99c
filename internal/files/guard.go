package files

import (
	"io"
	"io/fs"
	"os"
	"strings"
)

// sqliteHeader starts every SQLite file, and so the memo and the file of batches.
const sqliteHeader = "SQLite format 3\x00"

// storeSuffixes name a SQLite file and the files that lie beside it while it is in use.
var storeSuffixes = []string{"", "-wal", "-shm", "-journal"}

// A guard knows the files of a run under any of their names, and the role of
// each, such as "an input".
type guard struct {
	byPath  map[string]string // by [RealPath], for files that may not exist yet
	byStamp map[stamp][]knownFile
}

// A stamp narrows the search for a file, so that thousands of outputs need not
// each be compared with all.
type stamp struct{ size, modified int64 }

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

type knownFile struct {
	info fs.FileInfo
	role string
}

// checkOutputs fails if an output would overwrite an input, a store or another output.
func (c Console) checkOutputs(outputs, inputs []string) error {
	g := c.newGuard(inputs)
	for _, path := range outputs {
		if err := checkCompression(path); err != nil {
			return err
		}
		info, err := os.Stat(path)
		if err == nil && !info.Mode().IsRegular() {
			continue // a device or a FIFO holds nothing to lose
		}
		place := RealPath(path)
		if role := g.role(place); role != "" {
			return Usagef("the output %s is also %s, and would be overwritten", path, role)
		}
		if partOfStore(place) {
			return Usagef("the output %s belongs to a database, such as a memo or a file of batches, and would be overwritten", path)
		}
		g.add(place, "the output "+path)
	}
	return nil
}

// checkStdout fails if the shell has sent standard output to an input or the memo.
func (c Console) checkStdout(inputs []string) error {
	file, ok := c.Stdout.(*os.File)
	if !ok {
		return nil
	}
	if info := regularFile(file); info != nil {
		if role := c.newGuard(inputs).roleOfFile(info); role != "" {
			return Usagef("standard output is also %s, and would be written into", role)
		}
	}
	return nil
}

func (c Console) newGuard(inputs []string) guard {
	g := guard{byPath: map[string]string{}, byStamp: map[stamp][]knownFile{}}
	if c.Memo != "" {
		for _, suffix := range storeSuffixes {
			g.add(RealPath(c.Memo)+suffix, "the memo")
		}
	}
	for _, name := range inputs {
		if name == stdinName {
			g.addFile(regularFile(c.Stdin), "an input")
		}
		// A batch's inputs may be gone, and then their names are free.
		if info, err := os.Stat(name); err == nil {
			g.addFile(info, "an input")
		}
	}
	return g
}

func (g guard) add(path, role string) {
	g.byPath[path] = role
	if info, err := os.Stat(path); err == nil {
		g.addFile(info, role)
	}
}

func (g guard) addFile(info fs.FileInfo, role string) {
	if info != nil {
		g.byStamp[stampOf(info)] = append(g.byStamp[stampOf(info)], knownFile{info, role})
	}
}

// role is "" for a file that the run has no other use for.
func (g guard) role(path string) string {
	role := g.byPath[path]
	if info, err := os.Stat(path); err == nil && role == "" {
		return g.roleOfFile(info)
	}
	return role
}

func (g guard) roleOfFile(info fs.FileInfo) string {
	for _, known := range g.byStamp[stampOf(info)] {
		if os.SameFile(known.info, info) {
			return known.role
		}
	}
	return ""
}

// partOfStore knows the stores that this run does not name. It must not be asked
// about one that is open, since closing a file drops the process's locks on it.
func partOfStore(path string) bool {
	for _, suffix := range storeSuffixes {
		if store, ok := strings.CutSuffix(path, suffix); ok && isSQLite(store) {
			return true
		}
	}
	return false
}

func isSQLite(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	header := make([]byte, len(sqliteHeader))
	_, err = io.ReadFull(file, header)
	return err == nil && string(header) == sqliteHeader
}
