package web

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fangems/fangems/scheduler"
)

func TestTicketsExpire(t *testing.T) {
	signer, now := newTicketSigner(), time.Unix(1000, 0)
	ticket, late := signer.issue("a", now), now.Add(ticketLife+time.Second)
	if batch, ok := signer.batchOf(ticket, now.Add(ticketLife)); !ok || batch != "a" {
		t.Error("a ticket was refused within its life")
	}
	if _, ok := signer.batchOf(ticket, late); ok {
		t.Error("a ticket outlived its life")
	}
	for _, foreign := range []string{strings.Replace(ticket, "1060.", "9060.", 1), strings.Replace(ticket, ".a.", ".b.", 1), newTicketSigner().issue("a", now), ""} {
		if _, ok := signer.batchOf(foreign, now); ok {
			t.Errorf("the ticket %q was honoured", foreign)
		}
	}
}

func TestEachCauseIsLoggedOnceAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var text strings.Builder
		log := WithoutRepeats(slog.New(slog.NewTextHandler(&text, nil)))
		for _, cause := range []string{"full", "locked", "full"} {
			log.Warn("failed", "error", errors.New(cause))
		}
		time.Sleep(2 * time.Minute)
		log.Warn("failed", "error", errors.New("full"))
		if full, locked := strings.Count(text.String(), "full"), strings.Count(text.String(), "locked"); full != 2 || locked != 1 {
			t.Errorf("the log is\n%s", &text)
		}
	})
}

func TestThroughputCountsOnlyNewlyFinishedCases(t *testing.T) {
	var history throughput
	at := func(second int64, batches ...scheduler.Batch) { history.record(time.Unix(second, 0), batches) }
	at(0, scheduler.Batch{ID: "old", Finished: 1000})
	history.solved.Add(4)
	at(2, scheduler.Batch{ID: "old", Finished: 1010}, scheduler.Batch{ID: "new", Finished: 6})
	at(4, scheduler.Batch{ID: "new", Finished: 2}) // one was deleted, the other retried
	if got := history.history(); len(got) != 2 || got[0].Rate != 10 || got[1].Rate != 0 {
		t.Errorf("got %v, want rates of 10 and 0", got)
	}
	for second := range int64(2 * samplesKept) {
		at(6 + second)
	}
	if got := len(history.history()); got != samplesKept {
		t.Errorf("%d readings are kept, want %d", got, samplesKept)
	}
}
