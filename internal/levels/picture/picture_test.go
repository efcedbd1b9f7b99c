package picture_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/levels/picture"
	"github.com/fangems/fangems/test/kit/boardtest"
)

func TestSVGIsWellFormedWithAPanelForEachStep(t *testing.T) {
	replay, err := picture.OfMoves(corpus.Case{Board: boardtest.Must("########", "#1 2 21#", "########")}, "L")
	if err != nil {
		t.Fatal(err)
	}
	replay.Title = "</title><b>\x00&"
	var out strings.Builder
	var svg struct {
		Title  string `xml:"title"`
		Panels []struct {
			Label string `xml:"text"`
		} `xml:"g"`
	}
	if err := replay.WriteSVG(&out); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal([]byte(out.String()), &svg); err != nil {
		t.Fatal(err)
	}
	var labels []string
	for _, panel := range svg.Panels {
		labels = append(labels, panel.Label)
	}
	if got := strings.Join(labels, "|"); got != "start|1. L|1. L again|cleared" || svg.Title != "</title><b>\ufffd&" || strings.Count(out.String(), `"#burst"`) != 4 {
		t.Errorf("got the panels %s in\n%s", got, &out)
	}
}

func TestSheetNamesEachBoardAndItsLength(t *testing.T) {
	board := boardtest.Must("#####", "#1 1#", "#####")
	var out strings.Builder
	err := picture.WriteSheet(&out, []corpus.Answer{
		{Case: corpus.Case{File: "a/pack.in", Number: 3, Board: board}, Status: corpus.Solved, Moves: "L"},
		{Case: corpus.Case{Number: 4, ID: `"<b>\u00e9"`, Board: board}, Status: corpus.Unsolvable},
		{Case: corpus.Case{Number: 5, ID: "17"}, Status: corpus.Invalid},
	})
	var svg struct {
		Title  string `xml:"title"`
		Panels []struct {
			Label struct {
				Name    string `xml:",chardata"`
				Verdict string `xml:"tspan"`
			} `xml:"text"`
			Pieces []struct{} `xml:"use"`
		} `xml:"g"`
	}
	if err := errors.Join(err, xml.Unmarshal([]byte(out.String()), &svg)); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(svg); got != "{pack.in, cases 3 to 5 [{{3 1 move} [{} {}]} {{<b>é unsolvable} [{} {}]} {{17 invalid} []}]}" {
		t.Errorf("got %s from\n%s", got, &out)
	}
}

func TestPrintedSheetKeepsTheAnswersToItsKey(t *testing.T) {
	board := boardtest.Must("#####", "#1 1#", "#####")
	var out strings.Builder
	err := picture.WritePrintedSheet(&out, []corpus.Answer{
		{Case: corpus.Case{File: "a/<pack>.in", Number: 3, Board: board}, Status: corpus.Solved, Moves: "LURD"},
		{Case: corpus.Case{Number: 4, ID: `"<b>"`, Board: board}, Status: corpus.BeyondLimit},
		{Case: corpus.Case{Number: 5}, Status: corpus.Invalid},
	}, 7)
	if err != nil {
		t.Fatal(err)
	}
	boards, key, _ := strings.Cut(out.String(), `<section id="key">`)
	if strings.Count(boards, "<figure>") != 2 || strings.Contains(boards, "LURD") || strings.Contains(boards, "<b>") || strings.Contains(boards, "<pack>") {
		t.Errorf("the boards are\n%s", boards)
	}
	got := strings.Join(strings.Fields(regexp.MustCompile("<.*?>").ReplaceAllString(key, " ")), " ")
	if got != "Answers to &lt;pack&gt;.in, cases 3 to 5 Board Shortest Moves 3 4 moves LURD 4. &lt;b&gt; none within 7 5 invalid" {
		t.Errorf("the key reads %s", got)
	}
}

func TestGemsAreRedGreenAndBlue(t *testing.T) {
	replay, err := picture.OfMoves(corpus.Case{Board: boardtest.Must("#####", "#123#", "#####")}, "")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := errors.Join(replay.WriteSVG(&out), replay.WriteText(&out, picture.TextOptions{Colour: true})); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"circle" fill="#ff6b6b"`, `"triangle" fill="#4ade80"`, `"diamond" fill="#5c9dff"`, "203m●", "77m▲", "69m◆"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %s in\n%s", want, &out)
		}
	}
}

func TestTextFitsTheScreen(t *testing.T) {
	styles := regexp.MustCompile("\x1b[^m]*m")
	for _, board := range boardtest.Boards(boardtest.Judge, 20, 1) {
		replay, err := picture.OfMoves(corpus.Case{Board: board}, "DLURDLUR")
		if err != nil {
			t.Fatal(err)
		}
		for _, colour := range []bool{false, true} {
			var out strings.Builder
			if err := replay.WriteText(&out, picture.TextOptions{Columns: 60, Colour: colour}); err != nil {
				t.Fatal(err)
			}
			for line := range strings.SplitSeq(styles.ReplaceAllString(out.String(), ""), "\n") {
				if utf8.RuneCountInString(line) > 60 {
					t.Fatalf("too wide: %q", line)
				}
			}
		}
	}
}

func TestTitleSaysWhatTheAnswerMeans(t *testing.T) {
	c := corpus.Case{File: "tests/1.in", Number: 2, Board: boardtest.Must("#####", "#1 1#", "#####")}
	for want, answer := range map[string]corpus.Answer{
		"L (1 move)":                                   {Case: c, Status: corpus.Solved, Moves: "L"},
		"-1: no solution of any length":                {Case: c, Status: corpus.Unsolvable},
		"-1: no solution within 5 moves (--max-moves)": {Case: c, Status: corpus.BeyondLimit},
	} {
		replay, err := picture.OfAnswer(answer, 5)
		if err != nil || replay.Title != "1.in, case 2: "+want {
			t.Errorf("want %q, got %+v, %v", want, replay, err)
		}
	}
}
