package engine_test

import (
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/boardtest"
)

func BenchmarkSearch(b *testing.B) {
	sets := map[string][]engine.Board{"level2000": boardtest.Boards(boardtest.Level, 2000, 1)}
	for _, name := range []string{"modest200", "judge2000", "dense20"} {
		sets[name], _ = readCorpus(b, name)
	}
	for _, name := range []string{"level2000", "modest200", "judge2000", "dense20"} {
		for _, kernel := range engine.Kernels() {
			b.Run(name+"/"+kernel, func(b *testing.B) {
				s, states := newSolver(b, engine.Options{Kernel: kernel}), int64(0)
				for b.Loop() {
					for _, board := range sets[name] {
						if _, err := s.Search(b.Context(), board, 18); err != nil {
							b.Fatal(err)
						}
						states += s.States()
					}
				}
				b.ReportMetric(float64(states)/float64(b.N), "states/op")
			})
		}
	}
}

func BenchmarkCanonical(b *testing.B) {
	for name, family := range map[string]boardtest.Family{"level": boardtest.Level, "judge": boardtest.Judge} {
		boards := boardtest.Boards(family, 4096, 1)
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				boards[i%len(boards)].Canonical()
			}
		})
	}
}
