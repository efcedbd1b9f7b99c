package analyze

import (
	"math/big"
	"strings"

	"github.com/fangems/fangems/corpus"
)

// A figure fills in one part of an answer's analysis.
type figure[P comparable] func(space[P], *corpus.Answer) error

func wanted[P comparable](want Figures) []figure[P] {
	var figures []figure[P]
	if want.Solutions {
		figures = append(figures, countSolutions[P])
	}
	if want.Next {
		figures = append(figures, labelStart[P])
	}
	if want.Steps {
		figures = append(figures, labelSteps[P])
	}
	return figures
}

// countSolutions follows every shortest solution at once, a move at a time.
// There can be more of them than 64 bits hold.
func countSolutions[P comparable](s space[P], a *corpus.Answer) error {
	length := len(a.Moves)
	switch a.Status {
	case corpus.Unsolvable:
		length = corpus.NoSolution
	case corpus.BeyondLimit:
		var err error
		length, err = s.distance(s.start())
		if err != nil {
			return err
		}
	}
	total := new(big.Int)
	if length == corpus.NoSolution {
		a.Analysis.Solutions = total
		return nil
	}

	ways := map[P]*big.Int{s.start(): big.NewInt(1)}
	for left := length - 1; left >= 0; left-- {
		var err error
		ways, err = advance(s, ways, left)
		if err != nil {
			return err
		}
	}
	for _, n := range ways {
		total.Add(total, n)
	}
	a.Analysis.Solutions = total
	return nil
}

// advance takes the number of ways to some positions, and returns the same for
// the positions after them that so many more moves can clear.
func advance[P comparable](s space[P], ways map[P]*big.Int, left int) (map[P]*big.Int, error) {
	next := map[P]*big.Int{}
	for from, n := range ways {
		for _, to := range s.after(from) {
			if sum, known := next[to]; known {
				sum.Add(sum, n)
				continue
			}
			if to == from {
				continue
			}
			onPath, err := s.clearsWithin(to, left)
			if err != nil {
				return nil, err
			}
			if onPath {
				next[to] = new(big.Int).Set(n)
			}
		}
	}
	return next, nil
}

func labelStart[P comparable](s space[P], a *corpus.Answer) error {
	if a.Status == corpus.Unsolvable {
		a.Analysis.Next = &corpus.Next{corpus.NoSolution, corpus.NoSolution, corpus.NoSolution, corpus.NoSolution}
		return nil
	}
	next, err := label(s, s.start())
	if err != nil {
		return err
	}
	a.Analysis.Next = &next
	return nil
}

// labelSteps goes backwards, since the later positions are the cheaper ones.
func labelSteps[P comparable](s space[P], a *corpus.Answer) error {
	path := []P{s.start()}
	for i := range len(a.Moves) {
		path = append(path, s.after(path[i])[strings.IndexByte(moves, a.Moves[i])])
	}
	a.Analysis.Steps = make([]*corpus.Next, len(a.Moves))
	for i := len(a.Moves) - 1; i >= 0; i-- {
		next, err := label(s, path[i])
		if err != nil {
			return err
		}
		a.Analysis.Steps[i] = &next
	}
	return nil
}

func label[P comparable](s space[P], p P) (next corpus.Next, err error) {
	for move, to := range s.after(p) {
		next[move], err = s.distance(to)
		if err != nil {
			return next, err
		}
	}
	return next, nil
}
