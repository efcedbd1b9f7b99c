package generate

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
)

// A selection decides, one candidate after another, which join the set.
type selection struct {
	*Request
	seen        keySet
	byLength    map[int]int
	tried, kept int64
	patience    int64 // how many candidates in a row may be dropped

	early [][]candidate // for each template, the candidates that wait for its turn

	// How many candidates were dropped since the last that was kept, by cause.
	unfilled, repeated, unsuitable int64
}

// mostEarly is how many candidates may wait for the turn of their template.
const mostEarly = 32

func newSelection(r *Request) *selection {
	s := &selection{Request: r, seen: keySet{}, byLength: map[int]int{}, patience: r.Attempts, early: make([][]candidate, r.turns())}
	if s.patience == 0 {
		s.patience = r.usualPatience()
	}
	return s
}

func (r *Request) usualPatience() int64 {
	if r.Effort > 0 {
		return 10 * r.lengths()
	}
	if r.arranges() {
		return 2000 // each is arranged, which takes as long as many searches
	}
	// Searches are slower with more pieces, so fewer attempts keep the time to give up about the same.
	area := r.largestArea()
	_, gems, _, flyers := r.ranges(area)
	pieces := int64(max(min(gems.Max, area)+min(flyers.Max, area), 8))
	return max(32_000_000/(pieces*pieces), 2000)
}

// take hears of the next candidate, and writes the boards that join the set because of it.
func (s *selection) take(c candidate, write func(corpus.Answer) error) error {
	turn := s.turn(s.tried)
	s.tried++
	mayJoin := c.suits || c.err != nil
	if turn == s.turn(s.kept) || mayJoin && len(s.early[turn]) < mostEarly {
		s.early[turn] = append(s.early[turn], c)
	}
	for s.kept < s.Total() {
		queue := &s.early[s.turn(s.kept)]
		if len(*queue) == 0 {
			break
		}
		answer, keep, err := s.consider(&(*queue)[0])
		*queue = slices.Delete(*queue, 0, 1)
		if err == nil && keep {
			err = write(answer)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *selection) consider(c *candidate) (answer corpus.Answer, keep bool, err error) {
	switch {
	case c.board == engine.Board{}:
		s.unfilled++
	case s.seen.has(c.key), c.excluded:
		s.repeated++
	case c.err != nil:
		return answer, false, fmt.Errorf("candidate %d: %w; to skip it would make the set depend on this machine, so allow more or ask for smaller boards", s.tried, c.err)
	case !c.suits, s.PerLength > 0 && s.byLength[c.result.Depth] == s.PerLength:
		s.unsuitable++
	default:
		return s.keep(c), true, nil
	}
	if s.unfilled+s.repeated+s.unsuitable >= s.patience {
		return answer, false, s.shortfall()
	}
	return answer, false, nil
}

func (s *selection) keep(c *candidate) corpus.Answer {
	s.kept++
	s.seen[c.key] = struct{}{}
	s.byLength[c.result.Depth]++
	if s.Attempts == 0 {
		s.patience = max(s.patience, 20*s.tried/s.turns()/(s.kept+1)) // 20 times the attempts that a board has taken so far
	}
	s.unfilled, s.repeated, s.unsuitable = 0, 0, 0
	return c.answer(int(s.kept), s.MaxMoves)
}

// shortfall says why the request cannot be met, and what might help.
func (s *selection) shortfall() error {
	text := fmt.Sprintf("made %s of %s boards, and none in the last %s attempts: ",
		humanize.Comma(s.kept), humanize.Comma(s.Total()), humanize.Comma(s.patience))
	if len(s.Templates) > 0 {
		text += fmt.Sprintf("on template %d, ", s.turn(s.kept)+1)
	}
	switch {
	case s.repeated == 0 && s.unfilled > s.unsuitable:
		text += "the gems do not fit without touching; ask for fewer --gems, more --colours or a larger --size"
	case s.PerLength > 0:
		text += "there are too few of length " + s.openLengths() + "; narrow --moves, change --size or --gems, or raise --attempts"
	case s.repeated > 0 && s.Exclude != nil:
		text += "every board that suits is a repeat, or is excluded; try another --seed, or ask for fewer or for a larger --size"
	case s.repeated > 0:
		text += "every board that suits is a repeat; ask for fewer, or for a larger --size"
	case s.Unsolvable || s.Unique || s.Minimal || s.Cascade != nil:
		text += "boards of this shape seldom or never pass " + s.filters() + "; change --size, --walls or --gems, or raise --attempts"
	default:
		text += "boards of this shape seldom or never have such a solution; widen --moves, change --size or --gems, or raise --attempts"
	}
	return errors.New(text)
}

// filters names the flags that a board must pass.
func (r *Request) filters() string {
	var names []string
	flags := map[string]bool{
		"--moves": r.Moves != nil, "--cascade": r.Cascade != nil, "--unique": r.Unique, "--minimal": r.Minimal, "--unsolvable": r.Unsolvable,
	}
	for name, given := range flags {
		if given {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, " with ")
}

func (s *selection) openLengths() string {
	const shown = 12
	var open []string
	for length := s.Moves.Min; length <= s.Moves.Max; length++ {
		if s.byLength[length] == s.PerLength {
			continue
		}
		if len(open) == shown {
			return strings.Join(open, ", ") + " and more"
		}
		open = append(open, strconv.Itoa(length))
	}
	return strings.Join(open, ", ")
}
