package generate

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems/internal/wire"
)

// A Selection decides, one candidate after another, which join the set.
type Selection struct {
	*Request
	seen        keySet
	byLength    map[int]int
	full        atomic.Pointer[[]int] // the lengths that have their share
	blocks      int64                 // that it has taken
	tried, kept int64
	lastKept    int64 // tried, when the last board was kept
	patience    int64 // how many candidates in a row may be dropped

	early [][]wire.Candidate // for each template, the candidates that wait for its turn

	// How many candidates were dropped since the last that was kept, by cause.
	unfilled, repeated, unsuitable int64
}

// mostEarly is how many candidates may wait for the turn of their template.
const mostEarly = 32

// NewSelection returns one that awaits block 0.
func NewSelection(r *Request) *Selection {
	s := &Selection{Request: r, seen: keySet{}, byLength: map[int]int{}, patience: r.Attempts, early: make([][]wire.Candidate, r.turns())}
	s.full.Store(new([]int))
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

// Kept is the number of boards so far.
func (s *Selection) Kept() int64 { return s.kept }

// Complete reports whether the set has all its boards.
func (s *Selection) Complete() bool { return s.kept == s.Total() }

// Full lists the lengths of which no more boards are kept. Any goroutine may call it.
func (s *Selection) Full() []int { return *s.full.Load() }

// Wanted returns the number of the block that is to be taken next, and of the one
// after the last that may be needed, as far as can be told from those so far.
func (s *Selection) Wanted() (next, end int64) {
	perBoard := max(float64(s.lastKept)/float64(max(s.kept, 1)), 1)
	expected := int64(min(perBoard*float64(s.Total()-s.kept), math.MaxInt32))
	// The last boards may be far rarer than the first.
	more := max(expected, s.tried-s.lastKept)
	return s.blocks, max(s.blocksFor(s.tried+more), s.blocks+1)
}

// Take hears of the next block, and passes on the boards that join the set because
// of it, each with its position. After an error the selection is of no more use.
func (s *Selection) Take(block []wire.Candidate, keep func(wire.Answer) error) error {
	s.blocks++
	for i := 0; i < len(block) && !s.Complete(); i++ {
		if err := s.take(block[i], keep); err != nil {
			return err
		}
	}
	return nil
}

func (s *Selection) take(c wire.Candidate, keep func(wire.Answer) error) error {
	turn := s.turn(s.tried)
	s.tried++
	mayJoin := c.Suits || c.Failed
	if turn == s.turn(s.kept) || mayJoin && len(s.early[turn]) < mostEarly {
		s.early[turn] = append(s.early[turn], c)
	}
	for !s.Complete() {
		queue := &s.early[s.turn(s.kept)]
		if len(*queue) == 0 {
			break
		}
		next := (*queue)[0]
		*queue = slices.Delete(*queue, 0, 1)
		joins, err := s.consider(next)
		if joins {
			err = keep(s.add(next.Answer))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Selection) consider(c wire.Candidate) (joins bool, err error) {
	detail := c.Answer.Detail
	switch {
	case !c.Drawn:
		s.unfilled++
	case c.Excluded, detail != nil && s.seen.has(detail.Key):
		s.repeated++
	case c.Failed:
		return false, fmt.Errorf("candidate %d: %s; to skip it would make the set depend on this machine, so allow more or ask for smaller boards", s.tried, detail.Error)
	case !c.Suits, s.PerLength > 0 && s.byLength[len(c.Answer.Moves)] == s.PerLength:
		s.unsuitable++
	default:
		return true, nil
	}
	if s.unfilled+s.repeated+s.unsuitable >= s.patience {
		return false, s.shortfall()
	}
	return false, nil
}

func (s *Selection) add(board wire.Answer) wire.Answer {
	board.Position = s.kept
	s.kept++
	s.lastKept = s.tried
	s.seen[board.Detail.Key] = struct{}{}
	length := len(board.Moves)
	s.byLength[length]++
	if s.byLength[length] == s.PerLength {
		s.full.Store(new(append(slices.Clone(s.Full()), length)))
	}
	if s.Attempts == 0 {
		s.patience = max(s.patience, 20*s.tried/s.turns()/(s.kept+1)) // 20 times the attempts that a board has taken so far
	}
	s.unfilled, s.repeated, s.unsuitable = 0, 0, 0
	return board
}

// shortfall says why the request cannot be met, and what might help.
func (s *Selection) shortfall() error {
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

func (s *Selection) openLengths() string {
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
