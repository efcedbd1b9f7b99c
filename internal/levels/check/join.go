package check

import (
	"cmp"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/fangems/fangems/engine"
)

// An identity is what a record says of the board that it belongs to, as text, and what has become of it.
type identity struct {
	id, file, number string
	key              engine.Key

	order  int32 // among the file's records
	exact  bool  // some board has just its id
	wanted bool  // some board has looked it up
	taken  bool
}

// A join finds each board's records: by id if both have one, or else by file
// and case, or else in order.
type join struct {
	records []*reply
	samples bool // a board takes all of its records, and not the first that is left

	hasIDs, hasNumbers, hasFiles bool
	namesTests                   bool // the records' files are those of the boards
	boardsHaveIDs                bool

	byID, byPlainID, byNumber *index // the last two are nil until they are needed
	numbering                 numbering
	inOrder                   int // how many records have been passed in order
}

func newJoin(records []*reply, tests []string, samples bool) *join {
	testOf := matchFiles(records, tests)
	j := &join{records: records, samples: samples, namesTests: len(testOf) > 0}
	for i, r := range records {
		r.order = int32(i)
		r.file = cmp.Or(testOf[r.file], r.file)
		j.hasIDs = j.hasIDs || r.id != ""
		j.hasNumbers = j.hasNumbers || r.number != ""
		j.hasFiles = j.hasFiles || r.file != ""
	}
	j.byID = newIndex(records, func(r *reply) joinKey { return j.keyIn(r.file, r.id) })
	return j
}

// matchFiles says which test each of the records' files is. They may have been
// named from another folder, so one that has a test's name and no rival is that test.
func matchFiles(records []*reply, tests []string) map[string]string {
	named := map[string]bool{}
	for _, r := range records {
		named[r.file] = true
	}
	testOf := map[string]string{}
	for _, shorten := range []func(string) string{filepath.Clean, filepath.Base} {
		filesOf, testsOf := groupBy(maps.Keys(named), shorten), groupBy(slices.Values(tests), shorten)
		for name, files := range filesOf {
			if len(files) == 1 && len(testsOf[name]) == 1 {
				testOf[files[0]] = testsOf[name][0]
			}
		}
	}
	return testOf
}

func groupBy(paths iter.Seq[string], name func(string) string) map[string][]string {
	groups := map[string][]string{}
	for path := range paths {
		groups[name(path)] = append(groups[name(path)], path)
	}
	return groups
}

// keyIn leaves out the file unless the records and the boards name the same ones.
func (j *join) keyIn(file, name string) joinKey {
	if !j.namesTests {
		file = ""
	}
	return joinKey{file, name}
}

// plainID is an id without what a trip through CSV or a data frame may add: the
// apostrophe before a formula, and the ".0" of a column with gaps.
func plainID(id string) string {
	if whole, cut := strings.CutSuffix(id, ".0"); cut && whole != "" && strings.TrimLeft(whole, "-0123456789") == "" {
		return whole
	}
	return strings.TrimLeft(id, "' ")
}

// announce tells of a board before its records are taken. It reports whether
// they are certain. If not, the rest of its test must be announced first: a
// later board may have the very id that is only like this one's, or may show
// that the records' ids are not to be ignored.
func (j *join) announce(c *solvedCase) (certain bool) {
	if c.id == "" {
		return j.boardsHaveIDs || !j.hasIDs || j.hasNumbers
	}
	j.boardsHaveIDs = true
	exact := j.byID.find(j.keyIn(c.File, c.id))
	for i := 0; i < len(exact) && !exact[i].exact; i++ {
		exact[i].exact = true
	}
	return len(exact) > 0 || len(j.alike(c)) == 0
}

// alike returns the records whose id is like a board's, and is no other board's.
func (j *join) alike(c *solvedCase) []*reply {
	if j.byPlainID == nil {
		j.byPlainID = newIndex(j.records, func(r *reply) joinKey { return j.keyIn(r.file, plainID(r.id)) })
	}
	alike := j.byPlainID.find(j.keyIn(c.File, plainID(c.id)))
	return slices.DeleteFunc(slices.Clone(alike), func(r *reply) bool { return r.exact })
}

// A joinField is what a board's records are looked up by.
type joinField string

const (
	joinInOrder joinField = ""
	joinByID    joinField = "id"
	joinByCase  joinField = "case"
)

// take returns a board's records.
func (j *join) take(c *solvedCase) ([]*reply, joinField, error) {
	switch {
	case c.id != "" && j.hasIDs:
		found := j.byID.find(j.keyIn(c.File, c.id))
		if len(found) == 0 {
			found = j.alike(c)
		}
		return j.takeOf(found), joinByID, nil
	case j.hasNumbers:
		key, err := j.numberKey(c)
		return j.takeOf(j.byNumber.find(key)), joinByCase, err
	}
	for j.inOrder < len(j.records) {
		r := j.records[j.inOrder]
		j.inOrder++
		if r.id == "" || !j.boardsHaveIDs {
			r.taken = true
			return []*reply{r}, joinInOrder, nil
		}
	}
	return nil, joinInOrder, nil
}

// takeOf lets boards that share a key take its records in order.
func (j *join) takeOf(found []*reply) []*reply {
	for i := 0; i < len(found) && !found[i].wanted; i++ {
		found[i].wanted = true
	}
	if !j.samples {
		left := found[sort.Search(len(found), func(i int) bool { return !found[i].taken }):]
		found = left[:min(len(left), 1)]
	}
	for _, r := range found {
		r.taken = true
	}
	return found
}
