package check

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/textfile"
)

// joined gives the answers to cases with these ids, where "!" is an invalid case, and then the leftovers.
func joined(text string, ids ...string) (string, error) {
	file, err := newAnswerFile(strings.NewReader(text), false)
	if err != nil {
		return "", err
	}
	j := join{file: file}
	defer j.used.close()
	var got []string
	for _, id := range ids {
		c := corpus.Case{ID: id}
		if id == "!" {
			c = corpus.Case{Invalid: "damaged"}
		}
		line, err := j.take(&c)
		if err != nil {
			return "", err
		}
		got = append(got, line.Text)
	}
	left, err := j.finish()
	for _, line := range left {
		got = append(got, fmt.Sprintf("+%s:%t", line.id, line.repeated))
	}
	return strings.Join(got, " "), errors.Join(err, file.err())
}

// answerForms all answer DL to the id "a", and -1 to the id 7.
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
		"moves\nDL\n-1\n",
	}
}

func TestEveryFormOfAnswers(t *testing.T) {
	for _, text := range answerForms() {
		if got, err := joined(text, `"a"`, "7"); got != "DL -1" || err != nil {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestJoin(t *testing.T) {
	for _, e := range []struct {
		answers string
		ids     []string
		want    string
	}{
		{"3,U\n1,D\n9,R\n1,L\n", []string{"1", "2", "3"}, "D  U +9:false +1:true"},
		{"2,U\n1,D\n1,L\n", []string{"1", "1", "2"}, "D L U"},
		{"1,D,L\n2,U,,\n", []string{"1", "2"}, "D,L U"},
		{"2,U\n,D\n", []string{"", "2"}, "D U"},
		{"2,U\n3,D\n", []string{"", ""}, "U D"},
		{"3,U\n2,D\n", []string{"!", "2", "3"}, " D U"},
		{"1,U\n2,D\n", []string{"!", ""}, " D"},
		{"'=x,U\n\"[1,2]\",D\n", []string{"[1,2]", `"=x"`}, "D U"},
	} {
		if got, err := joined("id,moves\n"+e.answers, e.ids...); got != e.want || err != nil {
			t.Errorf("%q for %q: got %q, %v; want %q", e.answers, e.ids, got, err, e.want)
		}
	}
}

func TestAnswersInOrderAreNotHeld(t *testing.T) {
	const cases = 30_000
	id := func(i int) string { return fmt.Sprintf("%050d", i) }
	var text strings.Builder
	text.WriteString("id,moves\n")
	for i := range cases + 2 {
		fmt.Fprintf(&text, "%s,L\n", id(i%(cases+1)))
	}
	file, err := newAnswerFile(strings.NewReader(text.String()), false)
	if err != nil {
		t.Fatal(err)
	}
	j := join{file: file}
	defer j.used.close()
	for i := range cases {
		line, err := j.take(&corpus.Case{ID: strconv.Quote(id(i))})
		if err != nil || line.Text != "L" || len(j.waiting)+len(file.ahead) > 0 || len(j.used.recent) > maxKeysInMemory {
			t.Fatalf("case %d: got %+v and %v, with %d waiting", i, line, err, len(j.waiting))
		}
	}
	left, err := j.finish()
	if err != nil || j.used.scratch == nil || len(left) != 2 || left[0].repeated || !left[1].repeated {
		t.Errorf("got %+v, %v", left, err)
	}
}

func TestAnswersThatCannotBeRead(t *testing.T) {
	for text, want := range map[string]string{
		`{"id":"a","reply":"DL"}`:             `no "moves"; their keys are ["id" "reply"]`,
		`[{"status":"solved","answer":"DL"}]`: `no "moves"; their keys are ["answer" "status"]`,
		"id;answer\na;DL\n":                   `no "moves"; their keys are ["id" "answer"]`,
		`{"id":{"0":"a"},"moves":{"0":"DL"}}`: `orient="records"`,
		`{"id":"a","moves":"DL`:               "is not a JSON record",
		`[{"id":"a","moves":DL}]`:             "line 1: not JSON",
		"id,moves\n":                          "only a header",
		"1\n3 5\n#####\n#1 1#\n#####\n":       "boards, not answers",
		"DATA\x15\x04\x15\x02":                "binary data",
		"PK\x03\x04":                          "a zip archive",
	} {
		_, err := joined(text)
		if !errors.As(err, new(textfile.ContentError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestReadLoosely(t *testing.T) {
	for want, texts := range map[string][]string{
		"DL": {
			"dl", "D L", "D,L", "d-l", "D -> L", "D→L", "D => L", "down, left", "DownLeft", "Down, then left.", "**DL**", "`DL`",
			`["D", "L"]`, "Case #12: down left", "case\u00a03: D;L", "**Case #1:** DL",
		},
		"DRUL": {"drul", "DOWN RIGHT UP LEFT"},
		"-1":   {"-1", "Case #2: -1", "−1", "`-1`", "-1.0"},
		"":     {"Case #4:", "[]"},
		"?":    {"1", "-12", "D2", "DX", "go down", "no solution", "---", "then", "D ← L", "DL or -1", "upl", "Case #1: ?"},
	} {
		for _, text := range texts {
			if got, _, ok := readLoosely(text); ok != (want != "?") || ok && got != want {
				t.Errorf("%q: got %q, %t; want %q", text, got, ok, want)
			}
		}
	}
}

func FuzzAnswers(f *testing.F) {
	for _, text := range slices.Concat(answerForms(), []string{"Case #1: down → left"}) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := joined(text, "!", `"a"`, "", "7"); err != nil && !errors.As(err, new(textfile.ContentError)) {
			t.Errorf("the error %v is not the answers' own", err)
		}
		if answer, _, ok := readLoosely(text); ok && answer != "" && !isPlain(answer) {
			t.Errorf("read loosely as %q", answer)
		}
	})
}
