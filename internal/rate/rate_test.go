package rate_test

import (
	"testing"
	"time"

	"github.com/fangems/fangems/internal/rate"
)

func second(n int) time.Time { return time.Unix(int64(n), 0) }

func TestAMeterLooksBackOneWindow(t *testing.T) {
	t.Parallel()
	var m rate.Meter
	want := func(at int, perSecond float64, stalled time.Duration) {
		t.Helper()
		if got := m.Read(second(at)); got.PerSecond() != perSecond || got.Stalled != stalled {
			t.Errorf("at second %d: got %+v, want %v a second, stalled for %v", at, got, perSecond, stalled)
		}
	}
	want(0, 0, 0)
	m.Set(second(0), 1_000_000)
	want(0, 0, 0)
	for at := 1; at <= 10; at++ {
		m.Add(second(at), 100)
		want(at, 100, 0)
	}
	for at := 11; at <= 15; at++ {
		m.Add(second(at), 10)
	}
	want(15, 10, 0)
	want(25, 0, 10*time.Second)

	m.Set(second(26), 5)
	m.Set(second(28), 11)
	want(28, 3, 0)
}
