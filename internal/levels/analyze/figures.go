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
	if want.Luck {
		figures = append(figures, findLuck[P])
	}
	return figures
}

// shortest is the length of a board's shortest solution whatever the move limit, or corpus.NoSolution.
func shortest[P comparable](s space[P], a *corpus.Answer) (int, error) {
	switch a.Status {
	case corpus.Unsolvable:
		return corpus.NoSolution, nil
	case corpus.BeyondLimit:
		return s.distance(s.start())
	}
	return len(a.Moves), nil
}

func countSolutions[P comparable](s space[P], a *corpus.Answer) error {
	length, err := shortest(s, a)
	if err != nil {
		return err
	}
	a.Analysis.Solutions, err = waysToClear(s, length, 0)
	return err
}

// findLuck divides the sequences that clear the board in twice its shortest
// length by all that there are. One that clears it early goes on idly.
func findLuck[P comparable](s space[P], a *corpus.Answer) error {
	length, err := shortest(s, a)
	if err != nil {
		return err
	}
	if length > s.longestForLuck() {
		return errNeedsExploration
	}
	ways, err := waysToClear(s, length, length)
	if err != nil {
		return err
	}
	all := new(big.Int).Exp(big.NewInt(int64(len(moves))), big.NewInt(2*int64(length)), nil)
	a.Analysis.Luck = new(big.Rat).SetFrac(ways, all)
	return nil
}

// waysToClear counts the sequences of length+extra moves after which no gem is
// left, where length is the shortest. It follows them all at once, a move at a
// time. There can be more of them than 64 bits hold.
func waysToClear[P comparable](s space[P], length, extra int) (*big.Int, error) {
	total := new(big.Int)
	if length == corpus.NoSolution {
		return total, nil
	}
	ways := map[P]*big.Int{s.start(): big.NewInt(1)}
	for left := length + extra - 1; left >= 0; left-- {
		next := make(map[P]*big.Int, len(ways))
		for from, n := range ways {
			for _, to := range s.after(from) {
				if sum, known := next[to]; known {
					sum.Add(sum, n)
					continue
				}
				if to == from && extra == 0 {
					continue // a shortest solution wastes no move
				}
				inTime, err := s.clearsWithin(to, left)
				if err != nil {
					return nil, err
				}
				if inTime {
					next[to] = new(big.Int).Set(n)
				}
			}
		}
		ways = next
	}
	for _, n := range ways {
		total.Add(total, n)
	}
	return total, nil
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
