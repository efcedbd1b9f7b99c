package solve

import "errors"

// Remember says which boards go through the memo.
type Remember uint8

// The choices.
const (
	RememberAll    Remember = iota
	RememberCostly          // not those that a search settles for less than the memo would cost
)

// ParseRemember reads what [Remember.String] writes.
func ParseRemember(s string) (Remember, error) {
	for _, r := range [...]Remember{RememberAll, RememberCostly} {
		if s == r.String() {
			return r, nil
		}
	}
	return 0, errors.New("want all or costly")
}

func (r Remember) String() string {
	if r == RememberCostly {
		return "costly"
	}
	return "all"
}
