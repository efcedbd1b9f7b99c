package outage

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func always(error) bool { return true }

func TestRetryBacksOffAndSaysSoOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		m := NewMonitor("Postgres", slog.New(slog.NewTextHandler(&log, nil)))
		back, tries := time.Now().Add(time.Minute), 0
		err := m.Retry(t.Context(), "write", always, func() error {
			m.Note("read", nil) // reads work all along
			if tries++; time.Now().Before(back) {
				return io.EOF
			}
			return nil
		})
		if late := time.Since(back); err != nil || late > longestPause || tries > 130 {
			t.Errorf("%d tries, ending %v late: %v", tries, late, err)
		}
		if strings.Count(log.String(), "Postgres is unavailable") != 1 || strings.Count(log.String(), `"Postgres is back"`) != 1 {
			t.Errorf("the log is\n%s", &log)
		}
	})
}

func TestRetryEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, fail := NewMonitor("Redis", slog.New(slog.DiscardHandler)), func() error { return io.EOF }
		if err := m.Retry(t.Context(), "", func(error) bool { return false }, fail); !errors.Is(err, io.EOF) {
			t.Errorf("a lasting error: %v", err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		if err := m.Retry(ctx, "", always, fail); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("an ended context: %v", err)
		}
	})
}
