package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"math"
	"os"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/test/kit/boardtest"
)

const analysisFields = "moves,solutions,next,positions,dead"

// analyzeAgainstPlain races the command, pinned to one core, against an
// exploration by the plain rules on one goroutine of this process. Both must write the same bytes.
func (b *bench) analyzeAgainstPlain(ctx context.Context) error {
	in, err := b.level(2000)
	if err != nil {
		return err
	}
	in.want = new(digest) // other rows want the answers alone
	line := []string{b.program, "analyze", "--quiet", "--jobs=1", "--max-positions=0", "--fields=" + analysisFields}
	ours := func() (usage, error) { return command{line: line, cores: 1}.answer(ctx, in) }
	plain := func() (usage, error) {
		hash := sha256.New()
		start := time.Now()
		if err := analyzePlainly(ctx, in.path, hash); err != nil {
			return usage{}, err
		}
		return usage{wall: time.Since(start)}, in.check("the plain exploration", digest(hash.Sum(nil)))
	}
	used, err := race(min(b.repeats, 3), ours, plain)
	if err != nil {
		return err
	}
	b.add(faster("analyze against a plain exploration, one core, "+in.name, used[0], used[1], 10))
	return nil
}

func analyzePlainly(ctx context.Context, path string, to io.Writer) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	fields, err := corpus.AnalysisRecords.ParseFields(analysisFields)
	if err != nil {
		return err
	}
	out, err := corpus.NewWriter(to, corpus.WriteOptions{Format: corpus.JSONL, Fields: fields, Records: corpus.AnalysisRecords})
	if err != nil {
		return err
	}
	cases := corpus.NewReader(file, corpus.ReadOptions{})
	for ctx.Err() == nil {
		c, err := cases.Next()
		if errors.Is(err, io.EOF) {
			return out.Flush()
		}
		if err != nil {
			return err
		}
		if err := out.Write(plainAnalysis(c)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func plainAnalysis(c corpus.Case) corpus.Answer {
	plain, _ := boardtest.Explore(c.Board, math.MaxInt)
	next := corpus.Next(plain.Next(0))
	answer := corpus.Answer{Case: c, Status: corpus.Unsolvable, Analysis: &corpus.Analysis{
		Solutions: plain.Solutions(), Next: &next, Positions: len(plain.Boards), Dead: plain.Dead(),
	}}
	if plain.Distance[0] >= 0 {
		answer.Status = corpus.Solved
		answer.Moves, _ = plain.Answer()
	}
	return answer
}
