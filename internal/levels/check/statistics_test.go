package check_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/bits"
	"strings"
	"testing"

	"github.com/fangems/fangems/internal/levels/check"
	"github.com/fangems/fangems/internal/solve"
)

func TestClearedAndEfficiency(t *testing.T) {
	t.Parallel()
	// The second board is past the limit, so its shortest length takes a search of its own.
	r, err := grade(t, oneMove+twoMoves+oneMove+oneMove+hopeless+oneMove, "L\nDLUU\nUDUL\nDU\n-1\nwhat\n", check.Options{Limits: solve.Limits{MaxMoves: 1}})
	if err != nil {
		t.Fatal(err)
	}
	if s := r.Submissions[0]; s.Right != 2 || s.Cleared != 3 || *s.Efficiency != (1+2.0/4+1.0/4)/3 {
		t.Errorf("got %+v with the efficiency %v", s, *s.Efficiency)
	}
	var figures [][2]*int
	for _, c := range r.cases {
		figures = append(figures, [2]*int{c.Answers[0].Length, c.Answers[0].GemsLeft})
	}
	if got, _ := json.Marshal(figures); string(got) != "[[1,0],[4,0],[4,0],[2,2],[null,null],[null,null]]" {
		t.Errorf("the lengths and the gems left are %s", got)
	}
}

func TestGroups(t *testing.T) {
	t.Parallel()
	boards := board("DL", `"tier":10`) + board("L", `"tier":9.0`) + board("L", `"tier":"easy"`) + board("-1", "") + board("D", `"tier":9`)
	for by, want := range map[string]string{
		"length": "1: 1 2 3; 2: 1 1 1; null: 1 0 1; ",
		"tier":   `9: 1 1 2; 10: 1 1 1; "easy": 0 1 1; null: 1 0 1; `,
	} {
		r, err := grade(t, boards, "DL\nL\nUL\n-1\nL\n", check.Options{By: by})
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		for _, g := range r.Submissions[0].Groups {
			fmt.Fprintf(&got, "%s: %d %d %d; ", g.Value, g.Right, g.Cleared, g.Total)
		}
		if got.String() != want {
			t.Errorf("by %s: got %q, want %q", by, got.String(), want)
		}
	}
	wantGrade(t, boards, "DL\n", check.Options{By: "teir"}, `error: no board has a column "teir"`)
}

// plainPassAt tries every choice of k among some tries, of which the first are right.
func plainPassAt(k, tries, right int) float64 {
	var passed, all float64
	for chosen := range uint(1) << tries {
		if bits.OnesCount(chosen) != k {
			continue
		}
		all++
		if bits.TrailingZeros(chosen) < right {
			passed++
		}
	}
	return passed / all
}

func TestPassAtAgreesWithEveryChoiceOfTries(t *testing.T) {
	t.Parallel()
	tried := []struct{ all, right int }{{5, 0}, {4, 1}, {7, 2}, {4, 4}, {6, 3}, {4, 1}}
	boards, answers := board("L", `"id":"untried"`), "id,moves\n"
	for id, tries := range tried {
		boards += board("L", fmt.Sprintf(`"id":%d`, id))
		answers += strings.Repeat(fmt.Sprintf("%d,L\n", id), tries.right) + strings.Repeat(fmt.Sprintf("%d,U\n", id), tries.all-tries.right)
	}
	r, err := grade(t, boards, answers, check.Options{Samples: true})
	if err != nil {
		t.Fatal(err)
	}
	s := r.Submissions[0]
	if s.Right != 11 || s.Total != 31 || s.Extra != 0 || len(s.PassAt) != 4 {
		t.Errorf("got %+v", s)
	}
	for k, got := range s.PassAt {
		want := 0.0
		for _, tries := range tried {
			want += plainPassAt(k, tries.all, tries.right) / float64(len(tried)+1)
		}
		if math.Abs(got-want) > 1e-12 {
			t.Errorf("pass@%d is %v, want %v", k, got, want)
		}
	}
	for _, answers := range []string{"L\nL\n", "moves\nL\nL\n"} {
		wantGrade(t, oneMove, answers, check.Options{Samples: true}, "error: --samples")
	}
}
