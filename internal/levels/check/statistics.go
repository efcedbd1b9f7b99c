package check

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/fangems/fangems/corpus"
)

type mean struct {
	sum   float64
	count int
}

func (m *mean) add(x float64) {
	m.sum += x
	m.count++
}

func (m *mean) value() *float64 {
	if m.count == 0 {
		return nil
	}
	return new(m.sum / float64(m.count))
}

// tries are those at one board.
type tries struct{ all, right int }

// A triesCount says how many boards had which tries.
type triesCount map[tries]int

// passAt estimates, for each k, the share of boards that one of k tries gets
// right. For one board that is the chance that k of its tries, drawn without
// putting back, are not all wrong, which is unbiased as long as it has k. So k
// goes up to the fewest tries at any board. A board with none fails at every k.
func (count triesCount) passAt() map[int]float64 {
	kinds := slices.SortedFunc(maps.Keys(count), func(a, b tries) int { // for the same rounding in every run
		return cmp.Or(a.all-b.all, a.right-b.right)
	})
	boards, fewest := 0, 0
	for _, kind := range kinds {
		boards += count[kind]
		fewest = cmp.Or(fewest, kind.all)
	}
	passAt := map[int]float64{}
	for _, kind := range kinds {
		allWrong := 1.0
		for drawn := range min(fewest, kind.all) {
			allWrong *= float64(max(kind.all-kind.right-drawn, 0)) / float64(kind.all-drawn)
			passAt[drawn+1] += float64(count[kind]) * (1 - allWrong)
		}
	}
	for k := range passAt {
		passAt[k] /= float64(boards)
	}
	return passAt
}

// A Group is the scores on the boards that have one value of a field.
type Group struct {
	Value   json.RawMessage `json:"value"` // null for those that have none
	Right   int             `json:"right"`
	Cleared int             `json:"cleared"`
	Total   int             `json:"total"`
}

const (
	byLength = "length"
	noValue  = "null"
)

// groupValue returns a board's value of a field as JSON, and whether it has the field.
// A cell of CSV that is a number counts as one, and 3.0 is 3.
func groupValue(a *corpus.Answer, field string) (value string, has bool) {
	if field == byLength {
		if a.Status != corpus.Solved {
			return noValue, true
		}
		return strconv.Itoa(len(a.Moves)), true
	}
	column, has := ownColumn(&a.Case, field)
	cell := column.Value
	switch {
	case cell == "":
		return noValue, has
	case !math.IsInf(numberIn(cell), 1) && json.Valid([]byte(cell)):
		return plainID(cell), true
	case column.JSON && cell[0] != '"':
		return column.Compact(), true
	}
	quoted, _ := json.Marshal(column.Text()) // a string always encodes
	return string(quoted), true
}

// numberIn is infinity for what is no number.
func numberIn(text string) float64 {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return math.Inf(1)
	}
	return number
}

// compareGroups puts numbers first, and null after text.
func compareGroups(a, b *Group) int {
	x, y := string(a.Value), string(b.Value)
	return cmp.Or(cmp.Compare(numberIn(x), numberIn(y)), cmp.Compare(x, y))
}
