package main

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/boardtest"
)

// A digest stands for the answers to an input, which may be too many to keep.
type digest [sha256.Size]byte

// An input is a file of boards.
type input struct {
	name   string
	path   string
	boards int     // if generated
	want   *digest // zero until the first run on it, unless its answers are known
}

// check fails unless a run's answers equal every other run's.
func (in input) check(who string, got digest) error {
	if *in.want == (digest{}) {
		*in.want = got
	} else if *in.want != got {
		return fmt.Errorf("%s gave other answers for %s", who, in.name)
	}
	return nil
}

// corpus is one of the project's files, with its known answers.
func (b *bench) corpus(name string) (input, error) {
	answers, err := os.ReadFile(filepath.Join(b.corpora, name+".out"))
	want := digest(sha256.Sum256(answers))
	return input{name: name, path: filepath.Join(b.corpora, name+".in"), want: &want}, err
}

func (b *bench) scaled(boards int) int { return max(int(float64(boards)*b.scale), 2) }

func (b *bench) judge(boards int) (input, error) {
	return b.generate("judge", boardtest.Judge, b.scaled(boards), 0)
}

func (b *bench) level(boards int) (input, error) {
	return b.generate("level", boardtest.Level, b.scaled(boards), 0)
}

// generate writes a file once for all the rows that ask for it. Another series
// gives other boards.
func (b *bench) generate(name string, family boardtest.Family, boards int, series uint64) (input, error) {
	path := filepath.Join(b.dir, fmt.Sprintf("%s-%d-%d.in", name, boards, series))
	if in, ok := b.inputs[path]; ok {
		return in, nil
	}
	file, err := os.Create(path)
	if err != nil {
		return input{}, err
	}
	out := bufio.NewWriter(file)
	rng := rand.New(rand.NewPCG(b.seed, series))
	fmt.Fprintln(out, boards)
	for range boards {
		board := family(rng)
		fmt.Fprintf(out, "%d %d\n%v\n\n", board.Height(), board.Width(), board)
	}
	if err := errors.Join(out.Flush(), file.Sync(), file.Close()); err != nil {
		return input{}, err
	}
	b.inputs[path] = input{name: humanize.Comma(int64(boards)) + " " + name + " boards", path: path, boards: boards, want: new(digest)}
	return b.inputs[path], nil
}

// distinctLevels draws level boards of which each is one search: none repeats
// another, and none is settled on inspection.
func distinctLevels() boardtest.Family {
	seen := map[engine.Key]bool{}
	return func(rng *rand.Rand) engine.Board {
		for {
			board := boardtest.Level(rng)
			if _, settled := board.Inspect(); settled {
				continue
			}
			if key := board.Canonical().Key; !seen[key] {
				seen[key] = true
				return board
			}
		}
	}
}
