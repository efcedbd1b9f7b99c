package check

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// A joinKey is an id or a case, with the file that it is of if that matters.
type joinKey struct{ file, name string }

func (k joinKey) compare(other joinKey) int {
	return cmp.Or(strings.Compare(k.name, other.name), strings.Compare(k.file, other.file))
}

// An index finds records by a key. It is a sorted list, which takes a tenth of the memory of a map.
type index struct {
	sorted []*reply
	keyOf  func(*reply) joinKey
}

// newIndex leaves out the records whose key has no name.
func newIndex(records []*reply, keyOf func(*reply) joinKey) *index {
	sorted := slices.DeleteFunc(slices.Clone(records), func(r *reply) bool { return keyOf(r).name == "" })
	slices.SortFunc(sorted, func(a, b *reply) int { return cmp.Or(keyOf(a).compare(keyOf(b)), int(a.order-b.order)) })
	return &index{sorted: sorted, keyOf: keyOf}
}

// find returns the records that have a key, in the order of their file.
func (x *index) find(key joinKey) []*reply {
	from := sort.Search(len(x.sorted), func(i int) bool { return x.keyOf(x.sorted[i]).compare(key) >= 0 })
	rest := x.sorted[from:]
	return rest[:sort.Search(len(rest), func(i int) bool { return x.keyOf(rest[i]) != key })]
}

func (x *index) has(key joinKey) bool { return len(x.find(key)) > 0 }
