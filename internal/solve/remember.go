package solve

import (
	"errors"
	"slices"
)

// cheapPositions bounds a brief search. So many take about 25 µs on a board the
// size of the game's, and a cluster spends about 30 µs to remember a board. It
// is a count and not a time, so that it does not depend on the machine or its load.
const cheapPositions = 512

// Remember says which boards go through the memo. A board is cheap if a brief
// search settles it, and otherwise costly. A costly one always goes through.
type Remember uint8

// The choices.
const (
	RememberAll    Remember = iota
	RememberCostly          // no cheap board
	RememberAuto            // no cheap board where most are cheap, but all at the start of a run
)

var rememberNames = []string{RememberAll: "all", RememberCostly: "costly", RememberAuto: "auto"}

// ParseRemember reads what [Remember.String] writes.
func ParseRemember(s string) (Remember, error) {
	i := slices.Index(rememberNames, s)
	if i < 0 {
		return 0, errors.New("want auto, all or costly")
	}
	return Remember(i), nil
}

func (r Remember) String() string { return rememberNames[r] }

// A brief search saves a look-up and a save if it succeeds, and wastes more than
// a look-up if it fails. So it pays, even when the memo knows every board, once
// about nine in ten succeed.
const (
	alwaysRemembered = 4096 // cases at the start of a run
	costlyPenalty    = 9
	// Where brief searches do not pay, one case in so many still gets one, to notice a change.
	probeEvery = 128
	// The bounds of a cheapness say how soon it notices.
	leastCheapness, mostCheapness = -9, 256
)

// A cheapness is positive while brief searches have paid of late.
type cheapness int32

// triesBriefly reports whether the case at a position gets a brief search before the memo is asked.
func (c cheapness) triesBriefly(r Remember, position int64) bool {
	if r != RememberAuto {
		return r == RememberCostly
	}
	return position >= alwaysRemembered && (c > 0 || position%probeEvery == 0)
}

func (c cheapness) after(cheap bool) cheapness {
	if cheap {
		return min(c+1, mostCheapness)
	}
	return max(c-costlyPenalty, leastCheapness)
}
