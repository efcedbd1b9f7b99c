package files

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// outputNames names the file of answers to each input, within the folder. If two
// would be the same, all keep their folders, from the deepest one that holds them all.
func outputNames(inputs []string, options OutputOptions) ([]string, error) {
	extension := cmp.Or(options.Extension, ".out")
	names := make([]string, len(inputs))
	for i, input := range inputs {
		names[i] = stem(filepath.Base(input)) + extension
	}
	if _, _, clash := firstRepeat(names); !clash && !options.KeepFolders {
		return names, nil
	}
	paths, err := absolute(inputs)
	if err != nil {
		return nil, err
	}
	root := commonFolder(paths)
	if options.KeepFolders {
		root, err = keptRoot(root, options)
		if err != nil {
			return nil, err
		}
	}
	for i, path := range paths {
		names[i] = stem(path[len(root):]) + extension
	}
	if i, j, clash := firstRepeat(names); clash {
		return nil, Usagef("--out-dir: %s and %s would both be answered in %s", inputs[i], inputs[j], names[i])
	}
	return names, nil
}

// keptRoot widens the inputs' common folder to the output folder if that holds
// it, so that answers lie beside their inputs, and otherwise to the folders that were named.
func keptRoot(common string, options OutputOptions) (string, error) {
	named := slices.DeleteFunc(slices.Clone(options.Arguments), func(arg string) bool { return !IsFolder(arg) })
	folders, err := absolute(append(named, options.Folder))
	if err != nil {
		return "", err
	}
	for i, folder := range folders {
		folders[i] = strings.TrimSuffix(folder, string(filepath.Separator)) + string(filepath.Separator)
	}
	if out := folders[len(named)]; strings.HasPrefix(common, out) {
		return out, nil
	}
	return commonFolder(append(folders[:len(named)], common)), nil
}

// absolute leaves out volume names, so that any two paths have a folder in common.
func absolute(names []string) ([]string, error) {
	paths := make([]string, len(names))
	for i, name := range names {
		path, err := filepath.Abs(name)
		if err != nil {
			return nil, fmt.Errorf("name the output of %s: %w", name, err)
		}
		paths[i] = strings.TrimPrefix(path, filepath.VolumeName(path))
	}
	return paths, nil
}

// commonFolder returns the deepest that holds all the paths, with its last separator.
func commonFolder(paths []string) (root string) {
	for i, path := range paths {
		if i == 0 {
			root, _ = filepath.Split(path)
		}
		for !strings.HasPrefix(path, root) {
			root, _ = filepath.Split(root[:len(root)-1])
		}
	}
	return root
}

func firstRepeat(names []string) (i, j int, found bool) {
	seen := make(map[string]int, len(names))
	for j, name := range names {
		if i, found := seen[name]; found {
			return i, j, true
		}
		seen[name] = j
	}
	return 0, 0, false
}

// FindAnswers returns a submission's file of answers for each test, or the zero
// Source where it has none. A submission that is not a folder is one file for all.
// The tests come from root, if that is a folder.
func (c Console) FindAnswers(submission, root string, tests []string) ([]Source, error) {
	if submission == "-" || !IsFolder(submission) {
		source, err := c.Find(submission)
		return []Source{source}, err
	}
	// The names that --out-dir gives come first, and then the tests' own tree.
	written, err := outputNames(tests, OutputOptions{})
	if err != nil {
		return nil, err
	}
	sources := make([]Source, len(tests))
	for i, test := range tests {
		stems := []string{strings.TrimSuffix(written[i], ".out")}
		if inTree, err := filepath.Rel(root, test); err == nil && IsFolder(root) {
			stems = append(stems, stem(inTree))
		}
		sources[i] = findInFolder(submission, stems)
	}
	return sources, nil
}

func findInFolder(folder string, stems []string) Source {
	for _, extension := range [...]string{".out", ".ans", ".txt", ".out.gz"} {
		for _, stem := range stems {
			source, err := findFile(filepath.Join(folder, stem+extension))
			if err == nil && source.regular {
				return source
			}
		}
	}
	return Source{}
}
