// Package wire holds the binary forms in which a batch's cases, jobs and answers
// are stored and sent. Each opens with a version byte. Numbers are unsigned
// varints, and a string is its length followed by its bytes.
package wire

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/fangems/fangems/engine"
)

// Version is the newest format of pages and answers that this program reads, and the one it writes.
const Version = 1

// BlockSize is the number of positions whose answers are stored together. The schema depends on it.
const BlockSize = 1024

// The errors of decoding.
var (
	ErrDamaged = errors.New("damaged data")
	ErrTooNew  = errors.New("written by a newer fangems: upgrade this one")
)

func appendNumber[N ~int | ~int64](data []byte, n N) []byte {
	return binary.AppendUvarint(data, uint64(n))
}

func appendString[S string | []byte](data []byte, s S) []byte {
	return append(appendNumber(data, len(s)), s...)
}

func appendFlag(data []byte, flag bool) []byte {
	if flag {
		return append(data, 1)
	}
	return append(data, 0)
}

// A decoder yields zeros after its first fault, so callers check err once.
type decoder struct {
	data []byte
	err  error
}

func (d *decoder) fail(err error) {
	if d.data = nil; d.err == nil {
		d.err = err
	}
}

func (d *decoder) more() bool { return len(d.data) > 0 }

func (d *decoder) version() { d.expectVersion(Version) }

func (d *decoder) expectVersion(known byte) {
	switch v := d.byte(); {
	case v > known:
		d.fail(ErrTooNew)
	case v < known:
		d.fail(ErrDamaged)
	}
}

func (d *decoder) take(n int) []byte {
	if n > len(d.data) {
		d.fail(ErrDamaged)
		return nil
	}
	taken := d.data[:n:n]
	d.data = d.data[n:]
	return taken
}

func (d *decoder) byte() byte {
	if b := d.take(1); len(b) == 1 {
		return b[0]
	}
	return 0
}

// below reads a byte that must be less than limit.
func (d *decoder) below(limit int) byte {
	b := d.byte()
	if int(b) >= limit {
		d.fail(ErrDamaged)
		return 0
	}
	return b
}

func (d *decoder) flag() bool { return d.below(2) == 1 }

func (d *decoder) int64() int64 {
	n, size := binary.Uvarint(d.data)
	if size <= 0 || n > math.MaxInt64 {
		d.fail(ErrDamaged)
		return 0
	}
	d.data = d.data[size:]
	return int64(n)
}

func (d *decoder) int() int { return int(min(d.int64(), math.MaxInt)) }

// count reads the length of a list whose items take at least a byte each.
func (d *decoder) count() int {
	n := d.int()
	if n > len(d.data) {
		d.fail(ErrDamaged)
		return 0
	}
	return n
}

func (d *decoder) bytes() []byte { return d.take(d.int()) }

func (d *decoder) string() string { return string(d.bytes()) }

func (d *decoder) key() (key engine.Key) {
	copy(key[:], d.take(len(key)))
	return key
}

// finish returns the first fault. Bytes left over are one.
func (d *decoder) finish() error {
	if d.more() {
		d.fail(ErrDamaged)
	}
	return d.err
}
