package files

import (
	"slices"
	"testing"

	"github.com/fangems/fangems/corpus"
)

func TestWarningsAreTheFirstFewOfEachKindAndACount(t *testing.T) {
	var log MessageLog
	for n := range 25 {
		log.Report(corpus.Message{Case: n + 1, Warning: true, Cause: "touching"})
		log.Report(corpus.Message{Case: n + 1, Cause: "invalid"})
	}
	log.Report(corpus.Message{Cause: "missing"})
	want := []string{"warning: case 10: touching", "missing", "and 15 more: in all, 25 warnings about boards"}
	if got := log.Warnings(); len(got) != 12 || !slices.Equal(got[9:], want) {
		t.Errorf("got %q", got)
	}
}
