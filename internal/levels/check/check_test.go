package check_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/levels/check"
	"github.com/fangems/fangems/internal/solve"
)

const (
	oneMove  = "3 5\n#####\n#1 1#\n#####\n\n"
	twoMoves = "5 5\n#####\n#1  #\n#   #\n#  1#\n#####\n\n"
	hopeless = "3 5\n#####\n#1 2#\n#####\n\n"
)

// board is a JSON record of some other keys, and a board whose answer is L, D, DL or -1.
func board(answer, keys string) string {
	rows := map[string]string{
		"L":  `"#####","#1 1#","#####"`,
		"D":  `"###","#1#","# #","#1#","###"`,
		"DL": `"#####","#1  #","#   #","#  1#","#####"`,
		"-1": `"#####","#1 2#","#####"`,
		"!":  `"#9#"`,
	}[answer]
	return "{" + strings.TrimPrefix(keys+`,"board":[`+rows+"]}\n", ",")
}

// A result is what a check found and printed, with the paths of its folder left out.
type result struct {
	check.Summary
	cases            []check.Case
	report, messages string
}

// run checks the boards under the name "t" among some files, and the submissions that the options name.
func run(t testing.TB, contents map[string]string, options check.Options, asJSON bool) (result, error) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir() + string(filepath.Separator)
	tree := fstest.MapFS{}
	for name, text := range contents {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	must(os.CopyFS(dir, tree))
	options.Root = dir + "t"
	names := options.Submissions
	options.Submissions = nil
	for _, name := range names {
		options.Submissions = append(options.Submissions, dir+name)
	}

	var out, messages strings.Builder
	console := files.Console{Stdout: io.Discard, Stderr: &messages}
	in, err := console.OpenInput(t.Context(), []string{options.Root}, options.Strict)
	must(err)
	defer in.Close()
	grader, err := check.NewGrader(console, in, options)
	must(err)
	searches, err := solve.NewPool(solve.PoolConfig{Jobs: 1})
	must(err)
	report := check.NewReport(&out, asJSON, len(names) > 1)
	if err := grader.Run(t.Context(), solve.NewSolver(searches, nil, nil), report, func() {}); err != nil {
		return result{}, err
	}
	must(report.Finish(&grader.Summary))
	r := result{Summary: grader.Summary, report: strings.ReplaceAll(out.String(), dir, ""), messages: strings.ReplaceAll(messages.String(), dir, "")}
	if asJSON {
		var whole struct{ Cases []check.Case }
		must(json.Unmarshal([]byte(r.report), &whole))
		r.cases = whole.Cases
	}
	return r, nil
}

func grade(t testing.TB, boards, answers string, options check.Options) (result, error) {
	t.Helper()
	options.Submissions = []string{"a"}
	return run(t, map[string]string{"t": boards, "a": answers}, options, true)
}

// verdicts lists them in order, and then the number of extra answers, if there are any.
func (r result) verdicts() string {
	var all []string
	for _, c := range r.cases {
		for _, a := range c.Answers {
			all = append(all, string(a.Verdict))
		}
	}
	if extra := r.Submissions[0].Extra; extra > 0 {
		all = append(all, fmt.Sprintf("+%d", extra))
	}
	return strings.Join(all, " ")
}

// wantGrade wants these verdicts, or else an error that holds this text.
func wantGrade(t *testing.T, boards, answers string, options check.Options, want string) {
	t.Helper()
	r, err := grade(t, boards, answers, options)
	cause, fails := strings.CutPrefix(want, "error: ")
	switch {
	case err != nil && (!fails || !strings.Contains(err.Error(), cause)):
		t.Errorf("%q for %q: got the error %q, want %q", answers, boards, err, want)
	case err == nil && r.verdicts() != want:
		t.Errorf("%q for %q: got %q, want %q", answers, boards, r.verdicts(), want)
	}
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	const answers = "L\nR\nDL\nD\nleft\n-1\ngave-up\n"
	boards := strings.Repeat(oneMove, 8)
	wantGrade(t, boards, answers, check.Options{}, "right not-first not-shortest does-not-clear does-not-clear solvable missing missing")
	wantGrade(t, boards, answers, check.Options{AnyShortest: true}, "right right not-shortest does-not-clear does-not-clear solvable missing missing")
	wantGrade(t, twoMoves+twoMoves, "-1\nDL\n", check.Options{Limits: solve.Limits{MaxMoves: 1}}, "right over-limit")
}

func TestABoardsOwnLengthRaisesTheLimit(t *testing.T) {
	t.Parallel()
	boards := board("DL", `"length":2`) + board("DL", `"length":2.0`) + board("DL", "")
	options := check.Options{Limits: solve.Limits{MaxMoves: 1}}
	wantGrade(t, boards, "DL\n-1\n-1\n", options, "over-limit right right")
	options.OwnLengths = true
	wantGrade(t, boards, "DL\n-1\n-1\n", options, "right solvable right")
}

func TestSubmissionsAreGradedTestByTest(t *testing.T) {
	t.Parallel()
	r, err := run(t, map[string]string{
		"t/1.in": oneMove + oneMove, "t/2.in": twoMoves,
		"good/1.out": "L\r\nL\r\n", "good/2.out": `{"status":"solved","moves":"DL"}`,
		"bad/1.out": "L\nR\nL\n", "bad/1.ans": "L \nL\n",
		"all.csv": "file,case,moves\nt/2.in,1,DL\nt/1.in,2,D\nt/1.in,1,L\nt/3.in,1,L\n",
	}, check.Options{Submissions: []string{"good", "bad", "all.csv"}, Verdicts: "none"}, false)
	if err != nil {
		t.Fatal(err)
	}
	var scores []string
	for _, s := range r.Submissions {
		scores = append(scores, fmt.Sprintf("%d+%d of %d, %d extra", s.Tests[0].Right, s.Tests[1].Right, s.Total, s.Extra))
	}
	if got := strings.Join(scores, "; "); got != "2+1 of 3, 0 extra; 1+0 of 3, 1 extra; 1+1 of 3, 1 extra" || r.OK() {
		t.Errorf("got %s", got)
	}
	for _, want := range []string{"bad/1.out and bad/1.ans differ, first at line 2; bad/1.out was judged", "line 5: unknown case 1 of t/3.in"} {
		if !strings.Contains(r.messages, want) {
			t.Errorf("no %q in\n%s", want, r.messages)
		}
	}
}

func TestOnlyStrictFindsAFalseMinusOne(t *testing.T) {
	t.Parallel()
	for _, strict := range []bool{false, true} {
		r, err := run(t, map[string]string{"t": "2\n" + oneMove + twoMoves}, check.Options{Strict: strict, Limits: solve.Limits{MaxMoves: 1}}, false)
		if err != nil || r.OK() == strict || strings.Contains(r.report, "its -1 is false: DL solves it in 2 moves") != strict {
			t.Errorf("strict is %v: got %v and\n%s", strict, err, r.report)
		}
	}
}

func TestFaultsOfWholeTests(t *testing.T) {
	t.Parallel()
	r, err := run(t, map[string]string{"t/0.in": "0\n", "t/1.in": "1\n" + oneMove, "t/2.in": "1\n" + twoMoves, "t/3.in": "1\n" + oneMove}, check.Options{}, false)
	const want = "fangems: t/0.in: it holds no board, so it tests nothing\nfangems: warning: t/3.in: it holds the same boards as t/1.in\n"
	if err != nil || !strings.HasSuffix(r.messages, want) || r.Tests[0].Faults != 1 || r.Tests[3].Faults != 0 {
		t.Errorf("got %v, %+v and\n%s", err, r.Tests, r.messages)
	}
}
