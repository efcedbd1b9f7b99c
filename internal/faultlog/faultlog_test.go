package faultlog

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestEachCauseIsLoggedOnceAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var text strings.Builder
		log := New(slog.New(slog.NewTextHandler(&text, nil)), slog.LevelWarn)
		for _, cause := range []string{"full", "locked", "full"} {
			log.Report("failed", errors.New(cause))
		}
		time.Sleep(2 * time.Minute)
		log.Report("failed", errors.New("full"))
		if full, locked := strings.Count(text.String(), "full"), strings.Count(text.String(), "locked"); full != 2 || locked != 1 {
			t.Errorf("the log is\n%s", &text)
		}
	})
}
