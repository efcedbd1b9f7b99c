package check

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/fangems/fangems/corpus"
)

// noteMessage keeps what the reader says of a test. It runs beside grade, so it leaves the counts alone.
func (g *Grader) noteMessage(input int, m corpus.Message) corpus.Message {
	test := &g.Summary.Tests[input]
	if m.Untidy {
		m.Warning = !g.options.Exact
		test.Difference = corpus.Message{Line: m.Line, Column: m.Column, Cause: m.Cause}.String()
	}
	test.messages.Report(m)
	return m
}

func (t *Test) count(c *solvedCase) {
	if c.fault != "" {
		t.Faults++
	}
	_, _ = io.WriteString(t.digest, c.Board.String()+"\n\n") // a hash takes all
}

// finishTests looks for the faults of whole files.
func (g *Grader) finishTests() {
	firstWith := map[string]string{}
	for i, file := range g.in.Files() {
		test := &g.Summary.Tests[i]
		test.File = file
		report := g.reporter(file.Name, test.messages)
		if g.options.Exact && test.Difference != "" {
			test.Faults++
		}
		digest := string(test.digest.Sum(nil))
		switch {
		case file.Cases+file.Missing == 0:
			test.Faults++
			report(corpus.Message{Cause: "it holds no board, so it tests nothing"})
		case firstWith[digest] != "":
			report(corpus.Message{Warning: true, Cause: "it holds the same boards as " + firstWith[digest]})
		default:
			firstWith[digest] = file.Name
		}
		if stale := staleAnswers(file.Name); stale != "" && len(g.sources) == 0 {
			report(corpus.Message{Warning: true, Cause: stale})
		}
		test.Warnings = test.messages.Warnings()
	}
}

// outAndAns returns the .out and the .ans of a file's name, if there are both.
func outAndAns(name string) []string {
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	pair := []string{stem + ".out", stem + ".ans"}
	for _, path := range pair {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return nil
		}
	}
	return pair
}

// staleAnswers says where those two differ, if they do, since one is then likely
// to be stale. Spaces around lines and blank lines at the end do not count.
func staleAnswers(name string) string {
	pair := outAndAns(name)
	if pair == nil {
		return ""
	}
	var lines [2]*bufio.Scanner
	for i, path := range pair {
		file, err := os.Open(path)
		if err != nil {
			return fmt.Sprintf("cannot compare %s and %s: %v", pair[0], pair[1], err)
		}
		defer file.Close()
		lines[i] = bufio.NewScanner(file)
	}
	out, ans := lines[0], lines[1]
	for line := 1; ; line++ {
		moreOut, moreAns := out.Scan(), ans.Scan()
		switch {
		case trim(out.Text()) != trim(ans.Text()):
			return fmt.Sprintf("%s and %s differ, first at line %d", pair[0], pair[1], line)
		case !moreOut && !moreAns:
			return ""
		}
	}
}
