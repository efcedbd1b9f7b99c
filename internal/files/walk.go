package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fangems/fangems/corpus"
)

// IsFolder reports whether path is a folder that exists.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// walk lists the files in and below a folder, but for hidden ones, in natural
// order. It follows links and enters each folder once, so a loop ends. Linked
// folders come last, so that one which is also there itself keeps its own name.
func walk(root string) ([]string, error) {
	var paths, linked []string
	entered := map[string]bool{}
	for folders := []string{root}; len(folders)+len(linked) > 0; {
		if len(folders) == 0 {
			folders, linked = linked, nil
		}
		folder := folders[0]
		folders = folders[1:]
		if entered[RealPath(folder)] {
			continue
		}
		entered[RealPath(folder)] = true
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, readError(folder, err)
		}
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			isLink := entry.Type() == fs.ModeSymlink
			switch {
			case strings.HasPrefix(entry.Name(), "."):
			case entry.IsDir():
				folders = append(folders, path)
			case isLink && IsFolder(path):
				linked = append(linked, path)
			case isLink && lastEnding(path) == "" && !exists(path):
				return nil, fmt.Errorf("read %s: the link leads nowhere, and may stand for a folder of boards", path)
			default:
				paths = append(paths, path)
			}
		}
	}
	slices.SortFunc(paths, naturalOrder)
	return paths, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// naturalOrder puts 2.in before 10.in.
func naturalOrder(a, b string) int {
	digits := func(s string) int { return len(s) - len(strings.TrimLeft(s, "0123456789")) }
	for x, y := a, b; x != "" && y != ""; {
		m, n := digits(x), digits(y)
		if m == 0 || n == 0 {
			m, n = 1, 1
		}
		pad := strings.Repeat("0", max(m, n))
		if order := strings.Compare(pad[m:]+x[:m], pad[n:]+y[:n]); order != 0 {
			return order
		}
		x, y = x[m:], y[n:]
	}
	return strings.Compare(a, b)
}

// inFiles returns path, or if that is a folder the .in files in and below it.
func inFiles(path string) ([]string, error) {
	if path == "-" || !IsFolder(path) {
		return []string{path}, nil
	}
	paths, err := walk(path)
	if err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !NamesBoards(path) })
	if len(paths) == 0 {
		return nil, fmt.Errorf("read %s: the folder holds no .in file", path)
	}
	return paths, nil
}

// AllBoardFiles replaces each folder among the arguments with every file of
// boards in and below it, whatever its ending. The result is for [Console.OpenInput].
func AllBoardFiles(ctx context.Context, args []string) ([]string, error) {
	var found []string
	for _, arg := range args {
		if arg == "-" || !IsFolder(arg) {
			found = append(found, arg)
			continue
		}
		paths, err := walk(arg)
		if err != nil {
			return nil, err
		}
		before := len(found)
		for _, path := range paths {
			boards, err := holdsBoards(ctx, path)
			if err != nil {
				return nil, err
			}
			if boards {
				found = append(found, path)
			}
		}
		if len(found) == before {
			return nil, fmt.Errorf("read %s: the folder holds no file of boards", arg)
		}
	}
	return found, nil
}

// holdsBoards reads a file as far as its first valid board. One that cannot be
// read is an error, since it may hold boards, unless its ending is another
// kind of file's, such as a picture's.
func holdsBoards(ctx context.Context, path string) (bool, error) {
	source, err := findFile(path)
	if err != nil || source.size == 0 {
		return false, err
	}
	file, err := source.Open(ctx)
	if err != nil {
		return false, err
	}
	defer file.Close()
	reader := corpus.NewReader(file, corpus.ReadOptions{Name: path})
	for {
		c, err := reader.Next()
		switch {
		case err == nil && c.Invalid == "":
			return true, nil
		case err == nil:
		case errors.Is(err, io.EOF), errors.Is(err, corpus.ErrNoBoards):
			return NamesBoards(path), nil
		case errors.As(err, new(*corpus.InputError)) && !namesData(path):
			return false, nil
		default:
			return false, err
		}
	}
}

// namesData reports whether a file's ending, or its lack of one, suits a set of
// boards, even one that the reader cannot look into.
func namesData(path string) bool {
	return stem(path) != path || slices.Contains([]string{"", ".zip", ".tar", ".tgz", ".7z", ".parquet", ".arrow", ".xlsx"}, lastEnding(path))
}
