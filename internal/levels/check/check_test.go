package check_test

import (
	"io"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/levels/check"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/test/kit/boardtest"
)

const (
	oneMove  = "3 5\n#####\n#1 1#\n#####\n\n"
	twoMoves = "5 5\n#####\n#1  #\n#   #\n#  1#\n#####\n\n"
)

func TestVerdicts(t *testing.T) {
	c := corpus.Case{Board: boardtest.Must("#####", "#1 1#", "#####")}
	solved := corpus.Answer{Case: c, Status: corpus.Solved, Moves: "L"}
	beyond := corpus.Answer{Case: c, Status: corpus.BeyondLimit}
	gaveUp := corpus.Answer{Case: c, Status: corpus.GaveUp}
	for _, test := range []struct {
		right       corpus.Answer
		given       string
		anyShortest bool
		want        check.Verdict
	}{
		{solved, "L", false, check.Right},
		{solved, "R", false, check.NotFirst},
		{solved, "R", true, check.Right},
		{solved, "DL", true, check.NotShortest},
		{solved, "D", true, check.DoesNotClear},
		{solved, "left", true, check.DoesNotClear},
		{solved, "-1", false, check.Solvable},
		{solved, "gave-up", false, check.Missing},
		{beyond, "-1", false, check.Right},
		{beyond, "L", false, check.OverLimit},
		{gaveUp, "L", false, check.Unjudged},
		{gaveUp, "D", false, check.DoesNotClear},
	} {
		got, _ := check.Judge(&test.right, check.Line{Text: test.given, Present: true}, test.anyShortest)
		if got != test.want {
			t.Errorf("%q for a %s board: got %s, want %s", test.given, test.right.Status, got, test.want)
		}
	}
}

// grade checks the boards in the folder t, and returns the report.
func grade(t *testing.T, contents map[string]string, options check.Options) (text string, ok bool) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(t.TempDir())
	tree := fstest.MapFS{}
	for name, text := range contents {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	must(os.CopyFS(".", tree))
	console := files.Console{Stderr: io.Discard}
	in, err := console.OpenInput(t.Context(), []string{"t"}, options.Strict)
	must(err)
	defer in.Close()
	grader, err := check.NewGrader(console, in, options)
	must(err)
	searches, err := solve.NewPool(solve.PoolConfig{Jobs: 1})
	must(err)
	var out strings.Builder
	report := check.NewReport(&out, false, len(options.Submissions) > 1)
	must(grader.Run(t.Context(), solve.NewSolver(searches, nil, nil), report, func() {}))
	must(report.Finish(&grader.Summary))
	return out.String(), grader.Summary.OK()
}

func TestSubmissionsAreGradedTestByTest(t *testing.T) {
	got, ok := grade(t, map[string]string{
		"t/1.in": oneMove + oneMove, "t/2.in": oneMove,
		"good/1.out": "L\r\nL\r\n", "good/2.out": `{"status":"solved","moves":"L"}`,
		"bad/1.out": "L\nR\nL\n",
	}, check.Options{Root: "t", Submissions: []string{"good", "bad"}, Verdicts: "none"})
	const want = `test                      good  bad
t/1.in                    2/2   1/2 +1 extra
t/2.in                    1/1   0/1
not alphabetically first  0     1
missing                   0     1
score                     3/3   1/3 +1 extra
`
	if got != want || ok {
		t.Errorf("got %v and\n%s", ok, got)
	}
}

func TestOnlyStrictFindsAFalseMinusOne(t *testing.T) {
	for _, strict := range []bool{false, true} {
		got, ok := grade(t, map[string]string{"t/1.in": "2\n" + oneMove + twoMoves}, check.Options{Strict: strict, Limits: solve.Limits{MaxMoves: 1}})
		if ok == strict || strings.Contains(got, "its -1 is false: DL solves it in 2 moves") != strict {
			t.Errorf("strict is %v: got %v and\n%s", strict, ok, got)
		}
	}
}
