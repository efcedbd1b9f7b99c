package page_test

import (
	"strings"
	"testing"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/levels/generate"
	"github.com/fangems/fangems/test/kit/webtest"
)

// submitKind stores a batch as analyze --cluster or generate --cluster would, and opens it.
func (p *tab) submitKind(name string, cases corpus.Cases, settings batch.Settings) {
	p.t.Helper()
	_, err := p.Backend.Submit(p.t.Context(), cases, batch.SubmitOptions{Name: name, Settings: &settings})
	p.check(err)
	p.open("#/batches/" + name)
}

// submitSet asks for more boards than a row of three squares allows.
func (p *tab) submitSet() {
	p.t.Helper()
	shape := generate.Shape{Height: generate.Range{Min: 3, Max: 3}, Width: generate.Range{Min: 5, Max: 5}}
	set := generate.Request{Shape: shape, Count: 50, Attempts: 1000, MaxMoves: 18}
	p.submitKind("set", batch.Blanks(set.Total()), batch.Settings{Set: &set, Output: corpus.WriteOptions{Format: corpus.Judge}})
}

func TestABatchOfAnotherKindHasOnlyItsDownload(t *testing.T) {
	p := newTab(t, webtest.Options{Cluster: true})
	output := corpus.WriteOptions{Format: corpus.CSV, Records: corpus.AnalysisRecords, Fields: []corpus.Field{corpus.FieldLength, corpus.FieldSolutions}}
	p.submitKind("levels", corpus.NewReader(strings.NewReader(row), corpus.ReadOptions{Name: "levels"}), batch.Settings{Output: output})
	p.sees("#title .badge", "done|analyze")
	for _, part := range []string{"Solution lengths", "Memo hits", "JSONL"} {
		p.lacks("main", part)
	}
	if got := p.download("levels-answers.csv"); got != "length,solutions\n1,2\n" {
		t.Errorf("the download holds %q", got)
	}

	p.submitSet()
	p.sees("#summary", "The set is short: made 3 of 50 boards")
	p.is("$('.figures .card').innerText.replace(/\\s+/g, ' ')", "Made 3 of 50 boards")
	if got := p.download("set-partial.in"); !strings.HasPrefix(got, "3\n3 5\n") {
		t.Errorf("the download holds %q", got)
	}
	if got := p.script("fetch('api/v1/batches/set/cases').then((reply) => reply.status)"); got != "409" {
		t.Errorf("its cases have the status %s", got)
	}
	p.visit("#/batches")
	p.sees("#batches .badge", "generate")
	p.sees("#batches .badge", "analyze")
}

func TestACancelledSetCanBeRetried(t *testing.T) {
	p := newTab(t, webtest.Options{Cluster: true, NoWorker: true})
	p.submitSet()
	p.press("#cancel")
	p.sees("#title .badge", "cancelled|generate")
	p.press("#retry")
	p.press("dialog .primary")
	p.sees("#title .badge", "running|generate")
}
