package corpus_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/test/kit/boardtest"
)

// levelsIn returns boards the size of the game's, in each format, as one cycle of an endless input.
func levelsIn() map[string]string {
	rng := rand.New(rand.NewPCG(1, 1))
	var judge, jsonl strings.Builder
	for range 1000 {
		b := boardtest.Level(rng)
		if _, touching := b.Touching(); !touching {
			fmt.Fprintf(&judge, "%d %d\n%s\n\n", b.Height(), b.Width(), b)
			jsonl.WriteString(jsonLine(b.String()))
		}
	}
	csv := "board\n" + replace(jsonl.String(), `{"board":`, `"`, "}", `"`, `"`, `""`)
	return map[string]string{"judge": judge.String(), "jsonl": jsonl.String(), "csv": csv}
}

func TestExactBoardAllocatesOnlyItself(t *testing.T) {
	reader := corpus.NewReader(&endless{text: levelsIn()["judge"]}, corpus.ReadOptions{})
	allocations := testing.AllocsPerRun(2000, func() {
		if c, err := reader.Next(); err != nil || c.Invalid != "" {
			t.Fatal(err, c.Invalid)
		}
	})
	if allocations > 1 {
		t.Errorf("a board takes %v allocations", allocations)
	}
}

// An operation is one board.
func BenchmarkReader(b *testing.B) {
	for _, format := range []string{"judge", "jsonl", "csv"} {
		b.Run(format, func(b *testing.B) {
			reader := corpus.NewReader(&endless{text: levelsIn()[format]}, corpus.ReadOptions{})
			b.ReportAllocs()
			for b.Loop() {
				if c, err := reader.Next(); err != nil || c.Invalid != "" {
					b.Fatal(err, c.Invalid)
				}
			}
		})
	}
}
