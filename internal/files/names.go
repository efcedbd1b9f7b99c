package files

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/fangems/fangems/internal/hint"
)

// outputNames names the .out file of each input. If two would be the same,
// all keep their folders, from the deepest one that holds them all.
func outputNames(inputs []string) ([]string, error) {
	names := make([]string, len(inputs))
	for i, input := range inputs {
		names[i] = answerName(filepath.Base(input))
	}
	if _, _, clash := firstRepeat(names); !clash {
		return names, nil
	}
	root := ""
	for i, input := range inputs {
		path, err := filepath.Abs(input)
		if err != nil {
			return nil, fmt.Errorf("name the output of %s: %w", input, err)
		}
		names[i] = strings.TrimPrefix(path, filepath.VolumeName(path))
		if i == 0 {
			root, _ = filepath.Split(names[0])
		}
		for !strings.HasPrefix(names[i], root) {
			root, _ = filepath.Split(root[:len(root)-1])
		}
	}
	for i := range names {
		names[i] = answerName(names[i][len(root):])
	}
	if i, j, clash := firstRepeat(names); clash {
		return nil, hint.Usagef("--out-dir: %s and %s would both be answered in %s", inputs[i], inputs[j], names[i])
	}
	return names, nil
}

// answerName turns 1.in, 1.in.gz and 1.txt into 1.out, and test.01 into test.01.out.
func answerName(input string) string {
	return trimExtension(trimCompression(input), ".in", ".txt", ".jsonl", ".ndjson", ".json", ".csv") + ".out"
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
// Source where it has none. A submission is a folder, or for one test a file.
// The tests come from root, if that is a folder.
func (c Console) FindAnswers(submission, root string, tests []string) ([]Source, error) {
	if submission == "-" || !IsFolder(submission) {
		source, err := c.Find(submission)
		if err == nil && len(tests) > 1 {
			err = hint.Usagef("there are %d files of boards, so the answers must be a folder with a .out file for each, which %s is not",
				len(tests), submission)
		}
		return []Source{source}, err
	}
	// The names that --out-dir gives come first, and then the tests' own tree.
	written, err := outputNames(tests)
	if err != nil {
		return nil, err
	}
	sources := make([]Source, len(tests))
	for i, test := range tests {
		names := []string{written[i]}
		if inTree, err := filepath.Rel(root, test); err == nil && IsFolder(root) {
			names = append(names, answerName(inTree))
		}
		sources[i] = findInFolder(submission, names)
	}
	return sources, nil
}

func findInFolder(folder string, names []string) Source {
	for _, extension := range [...]string{".out", ".ans", ".txt", ".out.gz"} {
		for _, name := range names {
			source, err := findFile(filepath.Join(folder, strings.TrimSuffix(name, ".out")+extension))
			if err == nil && source.regular {
				return source
			}
		}
	}
	return Source{}
}
