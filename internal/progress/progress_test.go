package progress

import (
	"bytes"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/fangems/fangems/corpus"
)

func TestLine(t *testing.T) {
	base := reading{done: 2500, total: 10_000, exact: true, hits: 40, memo: true, rate: 100, unit: "cases"}
	for _, test := range []struct {
		change  func(*reading)
		columns int
		want    string
	}{
		{func(*reading) {}, 79, "[====               ]  25%  2,500/10,000 cases  100/s  40 memo hits  1m15s left"},
		{func(r *reading) { r.exact = false }, 60, "2,500/~10,000 cases  100/s  40 memo hits  ~1m15s left"},
		{func(r *reading) { r.total, r.memo, r.note = 0, false, "3 tried" }, 79, "2,500 cases  100/s  3 tried"},
		{func(r *reading) { r.total, r.exact = 2000, false }, 79, "2,500 cases  100/s  40 memo hits"},
		{func(r *reading) { r.rate = 0 }, 50, "2,500/10,000 cases  0.0/s  40 memo hits"},
		{func(*reading) {}, 12, "2,500/10,000"},
	} {
		r := base
		test.change(&r)
		if got := r.line(test.columns); got != test.want {
			t.Errorf("got  %q\nwant %q", got, test.want)
		}
	}
}

func TestSummary(t *testing.T) {
	tally := Tally{}
	for _, status := range []corpus.Status{corpus.Solved, corpus.Solved, corpus.BeyondLimit} {
		tally.Add(corpus.Answer{Status: status, Source: corpus.FromMemo})
	}
	complete := tally.Complete()
	tally.Add(corpus.Answer{Status: corpus.Invalid})
	const want = "4 cases in 2ms (2,000/s): 2 solved, 1 beyond-limit, 1 invalid; 3 from the memo"
	if got := tally.Summary(2 * time.Millisecond); got != want || !complete || tally.Complete() {
		t.Errorf("got %q, complete before and after: %v, %v", got, complete, tally.Complete())
	}
}

func TestOffATerminalThereIsOnlyTheSummary(t *testing.T) {
	for quiet, want := range map[bool]string{false: "done\n", true: ""} {
		var out bytes.Buffer
		m := NewScreen(&out).Start(Options{Quiet: quiet})
		m.Add()
		m.Finish("done")
		if out.String() != want {
			t.Errorf("got %q, want %q", &out, want)
		}
	}
}

func TestTextNeverMixesWithTheBar(t *testing.T) {
	var screen bytes.Buffer
	s := NewScreen(&screen)
	m := s.Start(Options{Unit: "x"})
	m.Set(0, 0)
	text := above{s, &screen}
	s.draw(m.read().line(80), 80)
	fmt.Fprint(text, "half a ")
	s.draw(m.read().line(80), 80)
	fmt.Fprint(text, "line\n")
	s.draw(m.read().line(80), 80)
	if want := "\r0 x  0.0/s\r          \rhalf a line\n\r0 x  0.0/s"; screen.String() != want {
		t.Errorf("got %q, want %q", &screen, want)
	}
}

func TestLogReadsLikeOtherMessages(t *testing.T) {
	const warning = "fangems: warning: waiting (batch: 7, error: two lines)\n"
	for quiet, want := range map[bool]string{false: "fangems: back\n" + warning, true: warning} {
		var out bytes.Buffer
		log := NewLog(&out, quiet)
		log.Debug("detail")
		log.Info("back")
		log.With("batch", 7).Warn("waiting", "error", errors.New("two\n\tlines"))
		if out.String() != want {
			t.Errorf("got %q, want %q", &out, want)
		}
	}
}

func TestALongSearchIsToldOfNowAndThen(t *testing.T) {
	for quiet, want := range map[bool]string{true: "", false: `fangems: case 7: depth 18, 5,000 states, still searching after 5s
fangems: case 7: depth 18, 10,000 states, still searching after 10s
fangems: case 7: depth 18, 20,000 states, still searching after 20s
fangems: b.in: case 7: depth 9, 20 states, still searching after 6s
`} {
		var stderr bytes.Buffer
		m := NewScreen(&stderr).Start(Options{Quiet: quiet})
		for second := range int64(30) {
			m.Waiting(Search{Case: 7, Depth: 18, States: 1000 * second, Time: time.Duration(second) * time.Second})
		}
		m.Waiting(Search{File: "b.in", Case: 7, Depth: 9, States: 20, Time: 6 * time.Second})
		if stderr.String() != want {
			t.Errorf("got %q, want %q", stderr.String(), want)
		}
	}
}

func TestTheBarShowsALongSearchUntilItIsAnswered(t *testing.T) {
	m := NewScreen(new(bytes.Buffer)).Start(Options{Quiet: true})
	m.Waiting(Search{Case: 1, Depth: 16, States: 2_500_000, Time: 2 * time.Second})
	if got, want := m.read().line(79), "0 cases  case 1: depth 16, 2,500,000 states"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	m.Add()
	if got := m.read().search; got != "" {
		t.Errorf("it still shows %q", got)
	}
}
