package check

import (
	"cmp"
	"iter"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fangems/fangems/engine"
)

// An identity is what a record says of the board that it belongs to, as text.
type identity struct {
	id, file, number string
	key              engine.Key
}

// An entry is a record, and what has become of it.
type entry struct {
	*reply
	claimed bool // some board has just its id, or its case
	taken   bool
}

type joinKey struct{ file, name string }

// A join finds each board's records: by id if both have one, or else by file
// and case, or else in order.
type join struct {
	entries []entry
	samples bool // a board takes all of its records, and not the first that is left

	hasIDs, hasNumbers, hasFiles bool
	namesTests                   bool // the records' files are those of the boards
	boardsHaveIDs                bool

	byID, byPlainID, byNumber map[joinKey][]*entry
	numbering                 numbering
	inOrder                   int // how many entries have been passed in order
}

func newJoin(records []*reply, tests []string, samples bool) *join {
	j := &join{samples: samples, entries: make([]entry, len(records))}
	testOf := matchFiles(records, tests)
	j.namesTests = len(testOf) > 0
	for i, r := range records {
		j.entries[i].reply = r
		r.file = cmp.Or(testOf[r.file], r.file)
		j.hasIDs = j.hasIDs || r.id != ""
		j.hasNumbers = j.hasNumbers || r.number != ""
		j.hasFiles = j.hasFiles || r.file != ""
	}
	j.byID = j.index(func(r *reply) joinKey { return j.idKey(r.file, r.id) })
	j.byPlainID = j.index(func(r *reply) joinKey {
		if plainID(r.id) == r.id {
			return joinKey{} // byID has it
		}
		return j.idKey(r.file, plainID(r.id))
	})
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

// index leaves out the records whose key has no name.
func (j *join) index(keyOf func(*reply) joinKey) map[joinKey][]*entry {
	index := map[joinKey][]*entry{}
	for i := range j.entries {
		if key := keyOf(j.entries[i].reply); key.name != "" {
			index[key] = append(index[key], &j.entries[i])
		}
	}
	return index
}

func (j *join) idKey(file, id string) joinKey {
	if !j.namesTests {
		file = ""
	}
	return joinKey{file, id}
}

var wholeFloat = regexp.MustCompile(`^-?\d+\.0$`)

// plainID is an id without what a trip through CSV or a data frame may add: the
// apostrophe before a formula, and the ".0" of a column with gaps.
func plainID(id string) string {
	if strings.HasSuffix(id, ".0") && wholeFloat.MatchString(id) {
		return strings.TrimSuffix(id, ".0")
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
	exact, found := j.byID[j.idKey(c.File, c.id)]
	claim(exact)
	return found || len(j.alike(c)) == 0
}

func claim(entries []*entry) {
	if len(entries) > 0 && entries[0].claimed {
		return
	}
	for _, e := range entries {
		e.claimed = true
	}
}

// alike returns the records whose id is like a board's, and is no other board's.
func (j *join) alike(c *solvedCase) []*entry {
	key := j.idKey(c.File, plainID(c.id))
	return slices.DeleteFunc(slices.Concat(j.byID[key], j.byPlainID[key]), func(e *entry) bool { return e.claimed })
}

// take returns a board's records, and says what they were looked up by: "id", "case" or "" for their order.
func (j *join) take(c *solvedCase) (replies []*reply, by string, err error) {
	switch {
	case c.id != "" && j.hasIDs:
		key := j.idKey(c.File, c.id)
		if _, found := j.byID[key]; !found {
			j.byID[key] = j.alike(c)
		}
		return j.takeFrom(j.byID, key), "id", nil
	case j.hasNumbers:
		key, err := j.numberKey(c)
		return j.takeFrom(j.byNumber, key), "case", err
	}
	for j.inOrder < len(j.entries) {
		e := &j.entries[j.inOrder]
		j.inOrder++
		if e.id == "" || !j.boardsHaveIDs {
			e.taken = true
			return []*reply{e.reply}, "", nil
		}
	}
	return nil, "", nil
}

// takeFrom lets boards that share a key take its records in order.
func (j *join) takeFrom(index map[joinKey][]*entry, key joinKey) (replies []*reply) {
	entries := index[key]
	claim(entries)
	if len(entries) > 0 && !j.samples {
		index[key] = entries[1:]
		entries = entries[:1]
	}
	for _, e := range entries {
		e.taken = true
		replies = append(replies, e.reply)
	}
	return replies
}
