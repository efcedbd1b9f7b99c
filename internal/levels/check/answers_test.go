package check_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/fangems/fangems/internal/levels/check"
	"github.com/fangems/fangems/internal/textfile"
)

var twoBoards = board("DL", `"id":"a"`) + board("-1", `"id":7`)

// answerForms are all right for twoBoards.
func answerForms() []string {
	const first, second = `{"id":"a","moves":"DL"}`, `{"id":7,"status":"unsolvable","moves":null}`
	return []string{
		"DL\r\n-1\r\n\r\n",
		first + "\n" + second,
		"Results\n```json\n" + second + "\n\n" + first + "\n```\n",
		"[" + second + "," + first + "]",
		"[\n\t" + second + ",\n\t" + first + "\n]\n",
		"{\n \"ID\": \"7\",\n \"Moves\": -1\n}\n{\n \"id\": \"a\",\n \"moves\": \"DL\"\n}\n",
		"id,status,moves\n7,beyond-limit,\na,solved,DL\n",
		"\ufeffsep=;\r\n\"ID\";\"Moves\"\r\n7.0;-1\r\n;\r\n\"a\";\"DL\"\r\n",
		"\tid\tmoves\n0\t7\t-1\n\tid\tmoves\n0\ta\tDL\n",
		"board,moves\n\"###\n###\",DL\n,-1\n",
		"id,kind,moves\n7,case,-1\na,moves,DL\n",
		"moves\nDL\n-1\n",
	}
}

func TestEveryFormOfAnswers(t *testing.T) {
	t.Parallel()
	for _, answers := range answerForms() {
		wantGrade(t, twoBoards, answers, check.Options{}, "right right")
	}
}

func TestExactTakesOnlyPlainLines(t *testing.T) {
	t.Parallel()
	for answers, want := range map[string]string{
		"L\n":                      "right",
		"L \r\n\r\n":               "right",
		"L":                        "right",
		"moves\nL\n":               "does-not-clear +1",
		`{"moves":"L"}`:            "does-not-clear",
		"L\n\x00\x00":              "right +1",
		"L\x00\n":                  "error: line 1: the byte 0x00 is not plain text",
		"\ufeffL\n":                "error: the byte 0xef",
		"\x1f\x8b\x08":             "error: the byte 0x1f",
		strings.Repeat("L", 1<<17): "error: the line is longer",
	} {
		wantGrade(t, "1\n"+oneMove, answers, check.Options{Strict: true, Exact: true}, want)
	}
}

func TestMovesBeatTheStatus(t *testing.T) {
	t.Parallel()
	for answers, want := range map[string]string{
		`{"status":"unsolvable","moves":"UUUU"}`:                              "does-not-clear missing",
		`{"status":"unsolvable","moves":""}`:                                  "missing missing",
		`{"status":"unsolvable"}`:                                             "right missing",
		"status,moves,length\nunsolvable,,\nsolved,L,1.0\n":                   "right right",
		"status,moves,length\nunsolvable,,\nsolved,,1\n":                      "missing missing",
		"status,moves,length\nunsolvable,,\nsolved,no idea,1\n":               "missing does-not-clear",
		"status,moves,length\nunsolvable,no idea,\nsolved,L,1\n":              "does-not-clear right",
		"status,moves,length\nunsolvable,-1,\nunsolvable,,\n":                 "right solvable",
		"status,moves,length\ngave-up,,\npending,,\n":                         "missing missing",
		"status,moves,length\nunsolvable,,\nunsolvable,no idea,\n":            "missing does-not-clear",
		`{"status":"unsolvable"}` + "\n" + `{"status":"gave-up","moves":"L"}`: "right right",
	} {
		wantGrade(t, hopeless+oneMove, answers, check.Options{}, want)
	}
}

func TestAnswerField(t *testing.T) {
	t.Parallel()
	for answers, want := range map[string]string{
		"status,moves,reply\nunsolvable,,\nsolved,L,R\n": "missing not-first",
		"reply\n-1\nL\n":          "right right",
		`{"status":"unsolvable"}`: `error: the records have no "reply"`,
		"-1\nL\n":                 `error: it holds no records with "reply"`,
	} {
		wantGrade(t, hopeless+oneMove, answers, check.Options{AnswerField: "reply"}, want)
	}
}

func TestJoinByID(t *testing.T) {
	t.Parallel()
	id := func(answer, id string) string { return board(answer, `"id":`+id) }
	for _, e := range []struct{ boards, answers, want string }{
		{id("D", "1") + id("L", "2") + id("DL", "3"), "3,DL\n1,D\n9,R\n1,L\n", "right missing right +2"},
		{id("D", "1") + id("L", "1") + id("DL", "2"), "2,DL\n1,D\n1,L\n", "right right right"},
		{id("D", "1") + id("L", "2"), "1,D,L\n2,L,,\n", "does-not-clear right"},
		{board("D", "") + id("L", "2"), "2,L\n,D\n", "right right"},
		{board("D", "") + id("L", "2"), "2,L\n", "missing right"},
		{board("L", "") + board("D", ""), "2,L\n3,D\n", "right right"},
		{board("!", "") + id("D", "2") + id("L", "3"), "3,L\n2,D\n", "unjudged right right"},
		{board("!", "") + board("D", ""), "1,U\n2,D\n", "unjudged right"},
		{id("D", "[1,2]") + id("L", `"=x"`), "'=x,L\n\"[1,2]\",D\n", "right right"},
		{id("L", `"1"`) + id("D", `"1.0"`), "1.0,D\n1,L\n", "right right"},
		{id("L", `"1"`) + id("D", `"1.0"`), "1.0,D\n", "missing right"},
		{id("D", `"1.0"`) + id("L", `"1"`), "1,L\n", "missing right"},
		{id("L", `"1"`) + id("D", `"1.0"`), "1,L\n1,D\n", "right missing +1"},
		{id("L", "1.0") + id("D", "2"), "2.0,D\n1,L\n", "right right"},
	} {
		wantGrade(t, e.boards, "id,moves\n"+e.answers, check.Options{}, e.want)
	}
}

func TestJoinByCase(t *testing.T) {
	t.Parallel()
	const keyOfL = "09b0eb65e3da8ff9afcf536f62bd5a53"
	plain := board("L", "") + board("D", "")
	shuffled := board("L", `"case":2`) + board("D", `"case":1`)
	cut := board("L", `"case":8`) + board("D", `"case":9`)
	merged := board("L", `"file":"x","case":1`) + board("D", `"file":"y","case":1`)
	for _, e := range []struct{ boards, answers, want string }{
		{plain, "case,moves\n2,D\n1.0,L\n", "right right"},
		{plain, "case,moves\n2,L\n1,D\n", "does-not-clear does-not-clear"},
		{plain, "case,moves\n2,D\n2,L\n3,L\n", "missing right +2"},
		{plain, "id,case,moves\nb,2,D\na,1,L\n", "right right"},
		{plain, "file,case,moves\nstdin,2,D\nstdin,1,L\n", "right right"},
		{plain, "file,case,moves\nu,1,D\nelsewhere/t,2,D\nelsewhere/t,1,L\n", "right right +1"},
		{plain, "case,moves\n0,L\n1,D\n", "error: cases count from 1"},
		{shuffled, "case,moves\n2,L\n1,D\n", "right right"},
		{shuffled, "file,case,moves\nt,1,L\nt,2,D\n", "right right"},
		{shuffled, "case,moves\n1,L\n2,D\n", "error: it is not clear"},
		{shuffled, "case,moves,key\n1,L," + keyOfL + "\n2,D,\n", "right right"},
		{shuffled, "case,moves,key\n1,D,\n2,L," + keyOfL + "\n", "right right"},
		{cut, "case,moves\n9,D\n8,L\n", "right right"},
		{cut, "case,moves\n1,L\n2,D\n", "right right"},
		{merged, "file,case,moves\ny,1,D\nx,1,L\n", "right right"},
	} {
		wantGrade(t, e.boards, e.answers, check.Options{}, e.want)
	}
}

func TestAnswersThatCannotBeRead(t *testing.T) {
	t.Parallel()
	for answers, want := range map[string]string{
		`{"id":"a","reply":"DL"}`:             `no "moves"; their keys are ["id" "reply"]`,
		`[{"status":"solved","answer":"DL"}]`: `no "moves"; their keys are ["status" "answer"]`,
		"id;answer\na;DL\n":                   `no "moves"; their keys are ["id" "answer"]`,
		`{"id":{"0":"a"},"moves":{"0":"DL"}}`: `orient="records"`,
		`{"id":"a","moves":"DL`:               "is not a JSON record",
		`[{"id":"a","moves":DL}]`:             "is not a JSON record",
		"id,moves\n":                          "only a header",
		"1\n3 5\n#####\n#1 1#\n#####\n":       "boards, not answers",
		"DATA\x15\x04\x15\x02":                "binary data",
		"PK\x03\x04":                          "a zip archive",
	} {
		_, err := grade(t, twoBoards, answers, check.Options{})
		if !errors.As(err, new(textfile.ContentError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", answers, err, want)
		}
	}
}

func TestLooseLinesKeepTheirPlaces(t *testing.T) {
	t.Parallel()
	const marked = `{"moves": "L"}` + "\n"
	for answers, want := range map[string]string{
		"```\nI give up.\n" + marked + "Answer: left\n```\n":                      "unreadable right right",
		marked + "I give up.\n←\n":                                                "right unreadable right",
		marked + `{"moves": "So\nAnswer: L"}` + "\n" + `{"status": "unsolvable"}`: "right right solvable",
	} {
		wantGrade(t, strings.Repeat(oneMove, 3), answers, check.Options{Loose: true}, want)
	}
}

func FuzzAnswers(f *testing.F) {
	for _, answers := range answerForms() {
		f.Add(answers, false)
	}
	f.Add("Case #1: down → left\nThe answer is \\boxed{-1}", true)
	f.Fuzz(func(t *testing.T, answers string, loose bool) {
		r, err := grade(t, board("!", "")+twoBoards+board("L", ""), answers, check.Options{Loose: loose})
		if err == nil && r.Submissions[0].Total != 3 {
			t.Errorf("the verdicts are %s", r.verdicts())
		}
	})
}
