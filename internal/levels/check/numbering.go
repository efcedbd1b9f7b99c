package check

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// A numbering says what a record's case is.
type numbering uint8

const (
	eitherNumbering numbering = iota // no board has shown a difference yet
	byPlace                          // the place of a board in its file, as solve writes it
	byOwnColumn                      // a copy of the column "case" of the board's record
)

// numberKey returns the file and the case under which a board's records are.
func (j *join) numberKey(c *solvedCase) (joinKey, error) {
	// Records that name other files can only be told apart by the boards' own column of files.
	ownFiles := j.hasFiles && !j.namesTests && c.own.file != ""
	if j.byNumber == nil {
		j.byNumber = newIndex(j.records, func(r *reply) joinKey {
			if ownFiles {
				return joinKey{r.file, r.number}
			}
			return j.keyIn(r.file, r.number)
		})
	}
	place := j.keyIn(c.File, strconv.Itoa(c.Number))
	switch {
	case ownFiles:
		return c.own, nil
	case c.own.name == "" && j.byNumber.has(j.keyIn(c.File, "0")):
		return place, errors.New(`a record has the "case" 0, and cases count from 1`)
	case j.hasFiles, c.own.name == "", c.own.name == place.name:
		return place, nil
	}
	own := joinKey{name: c.own.name}
	if j.numbering == eitherNumbering {
		j.numbering = j.findNumbering(c, own, place)
	}
	switch j.numbering {
	case byPlace:
		return place, nil
	case byOwnColumn:
		return own, nil
	}
	return place, fmt.Errorf(`board %d has %s in its own column "case", so it is not clear which of the two a record's "case" means: give the boards and the answers an "id"`, c.Number, own.name)
}

// findNumbering is for a set that has been cut or shuffled since its cases were numbered.
func (j *join) findNumbering(c *solvedCase, own, place joinKey) numbering {
	hasKey := func(r *reply) bool { return r.key == c.Key }
	switch {
	case slices.ContainsFunc(j.byNumber.find(own), hasKey), !j.countsUp():
		return byOwnColumn
	case slices.ContainsFunc(j.byNumber.find(place), hasKey), !j.byNumber.has(own):
		return byPlace
	}
	return eitherNumbering
}

// countsUp reports whether the records' cases run 1, 2, 3, as solve's do.
func (j *join) countsUp() bool {
	last := 0
	for _, r := range j.records {
		switch r.number {
		case strconv.Itoa(last + 1):
			last++
		case strconv.Itoa(last):
		default:
			return false
		}
	}
	return true
}
