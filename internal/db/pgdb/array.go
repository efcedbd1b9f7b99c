package pgdb

import (
	"encoding/binary"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/fangems/fangems/engine"
)

// Keys gives keys the form that pgx sends as a uuid[].
func Keys(keys []engine.Key) pgtype.FlatArray[pgtype.UUID] {
	array := make(pgtype.FlatArray[pgtype.UUID], len(keys))
	for i, key := range keys {
		array[i] = pgtype.UUID{Bytes: key, Valid: true}
	}
	return array
}

// An Array is a one-dimensional array in Postgres's binary format. Building it
// here spares pgx a reflected call and an allocation for each element, which
// on the memo's paths cost more than everything else that the client does.
type Array []byte

const arrayHeader = 20

// NewArray starts an array of n elements of a type, such as [pgtype.UUIDOID],
// that take about size bytes each. The caller adds exactly n.
func NewArray(oid uint32, n, size int) Array {
	a := make(Array, 0, arrayHeader+n*(4+size))
	for _, field := range [...]uint32{1, 0, oid, uint32(n), 1} { // dimensions, nulls, type, length, first index
		a = binary.BigEndian.AppendUint32(a, field)
	}
	return a
}

// Add appends an element that is in its type's binary format.
func (a *Array) Add(element []byte) {
	*a = append(binary.BigEndian.AppendUint32(*a, uint32(len(element))), element...)
}

// AddInt appends an integer of so many bytes.
func (a *Array) AddInt(n int64, size int) {
	var whole [8]byte
	binary.BigEndian.PutUint64(whole[:], uint64(n))
	a.Add(whole[len(whole)-size:])
}

// Binary is the format code of arrays, and of all the results of their statements.
func Binary() []int16 { return []int16{pgx.BinaryFormatCode} }
