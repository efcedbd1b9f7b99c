package files_test

import (
	"bytes"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
)

// someAnswers have ids that a CSV must quote, one line end included.
func someAnswers(n int, seed uint64) []corpus.Answer {
	rng := rand.New(rand.NewPCG(seed, 0))
	answers := make([]corpus.Answer, n)
	for i := range answers {
		a := &answers[i]
		a.File, a.Number, a.ID = "a.in", i+1, fmt.Sprintf("%q", fmt.Sprint("say \"", i, "\nmore"))
		a.Status, a.Moves = corpus.Solved, strings.Repeat("LU", 1+rng.IntN(9))
	}
	return answers
}

func written(t *testing.T, format corpus.Format, answers []corpus.Answer) string {
	var text bytes.Buffer
	w, err := corpus.NewWriter(&text, corpus.WriteOptions{Format: format})
	must(t, err)
	for _, a := range answers {
		must(t, w.Write(a))
	}
	must(t, w.Flush())
	return text.String()
}

// resume carries on from a file's text. It returns the new text, and how many answers it kept and read.
func resume(t *testing.T, format corpus.Format, text string, answers []corpus.Answer) (result string, kept, read int64, err error) {
	console, _ := enter(t, map[string]string{"out": text})
	known := func(from int64) iter.Seq2[corpus.Answer, error] {
		return func(yield func(corpus.Answer, error) bool) {
			for _, a := range answers[min(int(from), len(answers)):] {
				read++
				if !yield(a, nil) {
					return
				}
			}
		}
	}
	options := files.OutputOptions{Path: "out", WriteOptions: corpus.WriteOptions{Format: format}}
	out, kept, err := console.ResumeOutput(nil, options, known)
	if err == nil {
		for a := range known(kept) {
			must(t, out.Write(a))
		}
		_, err = out.Commit(nil)
	}
	got, readErr := os.ReadFile("out")
	must(t, readErr)
	return string(got), kept, read, err
}

var formats = []corpus.Format{corpus.Judge, corpus.JSONL, corpus.CSV}

func TestResumeFromAnyByte(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	answers := someAnswers(3000, 1)
	for _, format := range formats {
		want := written(t, format, answers)
		cuts := []int{len(want), len(want) - 1}
		for _, n := range []int{1, 2, 1023, 1024, 1025, 1026} {
			cuts = append(cuts, len(written(t, format, answers[:n])))
		}
		for i := range 30 {
			cuts = append(cuts, 5*i, rng.IntN(len(want)))
		}
		for _, cut := range cuts {
			got, kept, read, err := resume(t, format, want[:cut], answers)
			if err != nil || got != want {
				t.Fatalf("%s cut at %d: the file differs: %v", format, cut, err)
			}
			next := min(int(kept)+1, len(answers))
			if cut < len(want) && len(written(t, format, answers[:next])) <= cut || read > int64(len(answers))-kept+1025 {
				t.Errorf("%s cut at %d: kept %d answers, and read %d", format, cut, kept, read)
			}
		}
	}
}

func TestResumeWritesUnansweredCasesAgain(t *testing.T) {
	answers := someAnswers(3000, 1)
	for _, format := range formats {
		for _, status := range []corpus.Status{corpus.Pending, corpus.GaveUp, corpus.Invalid} {
			earlier := slices.Clone(answers)
			earlier[5].Status = status
			got, kept, _, err := resume(t, format, written(t, format, earlier), answers)
			if err != nil || kept != 5 || got != written(t, format, answers) {
				t.Errorf("%s with a case %s: kept %d: %v", format, status, kept, err)
			}
		}
	}
}

func TestResumeLeavesAnotherFileAlone(t *testing.T) {
	answers := someAnswers(3000, 1)
	otherFirst := slices.Clone(answers)
	otherFirst[0].Moves = "R"
	for name, text := range map[string]string{
		"another batch":  written(t, corpus.Judge, someAnswers(2000, 2)),
		"another start":  written(t, corpus.Judge, otherFirst),
		"a longer batch": written(t, corpus.Judge, someAnswers(3001, 1)),
		"a lost line":    written(t, corpus.Judge, slices.Delete(slices.Clone(answers), 9, 10)),
		"another format": written(t, corpus.JSONL, answers[:10]),
		"Windows lines":  strings.ReplaceAll(written(t, corpus.Judge, answers[:10]), "\n", "\r\n"),
	} {
		got, _, _, err := resume(t, corpus.Judge, text, answers)
		if err == nil || !strings.Contains(err.Error(), "holds other answers") || got != text {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestResumeStopsBesideAnotherWriter(t *testing.T) {
	console, _ := enter(t, nil)
	out, _, err := console.ResumeOutput(nil, files.OutputOptions{Path: "out"}, nil)
	must(t, err)
	must(t, os.WriteFile("out", []byte("R\n"), 0o666))
	must(t, out.Write(someAnswers(1, 1)[0]))
	if _, err := out.Commit(nil); err == nil || !strings.Contains(err.Error(), "another program") {
		t.Errorf("got %v", err)
	}
}
