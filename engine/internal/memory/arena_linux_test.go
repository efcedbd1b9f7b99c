//go:build !purego

package memory

import (
	"errors"
	"math"
	"testing"
)

func TestAShortageNamesItsCause(t *testing.T) {
	const impossible = 1 << 60 // more than any system maps
	for _, test := range []struct {
		name      string
		budget    int64
		neighbour int
		want      error
	}{
		{"the budget's end", 1 << 20, 0, ErrMemory},
		{"a neighbour", 1 << 20, 1 << 18, ErrCrowded},
		{"the system", math.MaxInt64, 0, ErrSystemMemory},
		{"the system, beside a neighbour", math.MaxInt64, 1 << 18, ErrCrowded},
	} {
		t.Run(test.name, func(t *testing.T) {
			budget := NewBudget(test.budget)
			own, other := &Account{Budget: budget}, &Account{Budget: budget}
			var asked, held Arena[byte]
			held.Reserve(other, test.neighbour)
			defer held.Release(other)
			if asked.Reserve(own, impossible) || own.Held() != 0 {
				t.Fatalf("it holds %d bytes", own.Held())
			}
			if got := own.Explain(ErrMemory); got.Error() != test.want.Error() || !errors.Is(got, ErrMemory) {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}
