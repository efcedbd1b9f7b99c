package check

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/textfile"
)

// compareTwins warns if the .out and the .ans beside a test, or among a
// submission's answers, differ. One of them is then likely to be stale.
func (g *Grader) compareTwins(ctx context.Context, name string, judged bool, report func(corpus.Message)) {
	out, ans, ok := files.Twins(name)
	if !ok || g.compared[filepath.Clean(out.Name)] {
		return
	}
	g.compared[filepath.Clean(out.Name)] = true
	line, err := firstDifference(ctx, out, ans)
	var cause string
	switch {
	case err != nil:
		cause = fmt.Sprintf("cannot compare %s and %s: %v", out.Name, ans.Name, err)
	case line == 0:
		return
	case judged:
		cause = fmt.Sprintf("%s and %s differ, first at line %d; %s was judged", out.Name, ans.Name, line, name)
	default:
		cause = fmt.Sprintf("%s and %s differ, first at line %d", out.Name, ans.Name, line)
	}
	report(corpus.Message{Warning: true, Cause: cause})
}

// firstDifference returns 0 if two files differ only in encoding, in spaces around lines and in blank lines at the end.
func firstDifference(ctx context.Context, a, b files.Source) (line int, err error) {
	var scanners [2]*textfile.Scanner
	for i, source := range [...]files.Source{a, b} {
		from, err := source.Open(ctx)
		if err != nil {
			return 0, err
		}
		defer from.Close()
		scanners[i] = textfile.NewScanner(from, 0)
	}
	for line = 1; ; line++ {
		first, moreFirst := scanners[0].Scan()
		second, moreSecond := scanners[1].Scan()
		if trim(string(first)) != trim(string(second)) {
			return line, nil
		}
		if !moreFirst && !moreSecond {
			return 0, nil
		}
	}
}
