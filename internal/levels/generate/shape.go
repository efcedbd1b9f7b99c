package generate

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/fangems/fangems/engine"
)

// A Range is the whole numbers from Min to Max.
type Range struct {
	Min int `json:"min"`
	Max int `json:"max"`
}

func (r Range) String() string {
	if r.Min == r.Max {
		return strconv.Itoa(r.Min)
	}
	return fmt.Sprintf("%d..%d", r.Min, r.Max)
}

func (r Range) has(n int) bool { return r.Min <= n && n <= r.Max }

// A Shape says what goes on a board. Each board takes its own number from each
// range, and a nil range is one that suits the board's size.
type Shape struct {
	Height  Range  `json:"height"` // border included
	Width   Range  `json:"width"`  // likewise
	Walls   *Range `json:"walls"`
	Gems    *Range `json:"gems"`
	Colours *Range `json:"colours"`
	Flyers  *Range `json:"flyers"`

	// Cascade, if not nil, is the most times that gems may vanish within one move
	// of the answer. The pieces are arranged for it.
	Cascade *Range `json:"cascade"`

	// Templates, if there are any, take the place of Height and Width. The boards
	// have their walls in turn, and Walls counts only those that are added.
	Templates Templates `json:"templates"`
}

// Templates are boards, of which JSON has the rows.
type Templates []engine.Board

// MarshalJSON writes a list of lists.
func (t Templates) MarshalJSON() ([]byte, error) {
	all := make([][]string, len(t))
	for i, board := range t {
		all[i] = board.Rows()
	}
	return json.Marshal(all)
}

// UnmarshalJSON reads what [Templates.MarshalJSON] wrote.
func (t *Templates) UnmarshalJSON(data []byte) error {
	var all [][]string
	if err := json.Unmarshal(data, &all); err != nil {
		return err
	}
	for _, rows := range all {
		board, err := engine.NewBoard(rows...)
		if err != nil {
			return err
		}
		*t = append(*t, board)
	}
	return nil
}

// turns is how many boards it takes to use each template once.
func (s Shape) turns() int64 { return int64(max(len(s.Templates), 1)) }

// turn says which template a candidate, or a board of the set, has.
func (s Shape) turn(index int64) int { return int(index % s.turns()) }

// largestArea is the most squares that a board has for its pieces.
func (s Shape) largestArea() int {
	if len(s.Templates) == 0 {
		return (s.Height.Max - 2) * (s.Width.Max - 2)
	}
	area := 0
	for _, template := range s.Templates {
		area = max(area, floorOf(template))
	}
	return area
}

func floorOf(template engine.Board) int {
	return template.Height()*template.Width() - strings.Count(template.String(), string(engine.Wall))
}

const (
	maxColours    = 3
	gemsPerColour = 2 // at the least, since a lone gem can never vanish
	gemsPerRound  = 2 // of a cascade, likewise
)

func least(r *Range, otherwise int) int {
	if r == nil {
		return otherwise
	}
	return r.Min
}

func (s Shape) leastGems() int {
	return max(least(s.Gems, 0), gemsPerColour*least(s.Colours, 1), gemsPerRound*least(s.Cascade, 1))
}

// arranges reports whether the pieces are arranged for a cascade once they are drawn.
func (s Shape) arranges() bool { return least(s.Cascade, 1) > 1 }

func (s Shape) mostColours() int { return or(s.Colours, Range{1, maxColours}).Max }

// Validate fails if no board can have the shape.
func (s Shape) Validate() error {
	gems := s.leastGems()
	switch {
	case s.Height.Min < 3 || s.Width.Min < 3:
		return errors.New("--size includes the border, so each side is at least 3")
	case min(s.Height.Max, s.Width.Max) > engine.MaxShortSide || max(s.Height.Max, s.Width.Max) > engine.MaxLongSide:
		return fmt.Errorf("--size is at most %dx%d, either way round", engine.MaxShortSide, engine.MaxLongSide)
	case least(s.Colours, 1) < 1 || s.mostColours() > maxColours:
		return fmt.Errorf("--colours is from 1 to %d", maxColours)
	case s.Cascade != nil && s.Cascade.Max == 0:
		return errors.New("--cascade starts at 1, since every board has gems")
	case s.Gems != nil && s.Gems.Max < gemsPerRound*least(s.Cascade, 0):
		return fmt.Errorf("--gems must allow at least %d: each round of --cascade takes %d", gems, gemsPerRound)
	case s.Gems != nil && s.Gems.Max < gems:
		return fmt.Errorf("--gems must allow at least %d: each colour needs %d, since a lone gem can never vanish", gems, gemsPerColour)
	}
	need := gems + least(s.Walls, 0) + least(s.Flyers, 0)
	for i, template := range s.Templates {
		if area := floorOf(template); need > area {
			return fmt.Errorf("the walls, gems and flyers need %d squares, and template %d has %d of floor", need, i+1, area)
		}
	}
	area := (s.Height.Min - 2) * (s.Width.Min - 2)
	switch {
	case len(s.Templates) > 0:
		return nil
	case need > area:
		return fmt.Errorf("the walls, gems and flyers need %d squares, and size %dx%d has %d inside its border", need, s.Height.Min, s.Width.Min, area)
	case s.mostColours() == 1 && gems > (area+1)/2:
		return fmt.Errorf("%d gems of one colour cannot fit in size %dx%d without touching", gems, s.Height.Min, s.Width.Min)
	}
	return nil
}

func or(r *Range, otherwise Range) Range {
	if r == nil {
		return otherwise
	}
	return *r
}

// ranges fills in those that were left to suit a board with so many squares for its pieces.
func (s Shape) ranges(area int) (walls, gems, colours, flyers Range) {
	walls = Range{area / 10, max(area/4, 2)}
	if len(s.Templates) > 0 {
		walls = Range{}
	}
	gems = Range{max(area/9, 2), max(area/4, 4)}
	colours = Range{1, maxColours}
	if s.arranges() {
		rounds := s.Cascade.Min
		// The gems that a cascade leaves must be cleared too, which is likelier if they are few.
		gems = Range{gemsPerRound * rounds, gemsPerRound*min(s.Cascade.Max, 2*rounds) + 6}
		colours.Min = min(rounds/2, maxColours)
	}
	return or(s.Walls, walls), or(s.Gems, gems), or(s.Colours, colours), or(s.Flyers, Range{0, max(area/18, 1)})
}
