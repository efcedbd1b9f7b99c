package sqlite

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/binary"
	"math"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store"
)

// A sizing says when rows go to recent, and when they leave it.
type sizing struct {
	smallFile int64 // in bytes; up to here new rows go straight to the main table
	// fullBucket is how many rows fill a bucket of recent, in a file of so many bytes.
	fullBucket func(fileBytes int64) int
}

// A row costs its share of rewriting recent once for each group that is saved,
// and of rewriting the main table once for each merge. The sum is least when
// recent holds √(2 × group × rows). With groups of 8,192, rows of 64 bytes and
// 256 buckets, that is the following.
var usualSizing = sizing{
	smallFile:  8 << 20,
	fullBucket: func(fileBytes int64) int { return int(math.Sqrt(float64(fileBytes)) / 16) },
}

// mergePace is how many rows a save moves for each of its own, so that no small
// save pays for a whole merge.
const mergePace = 8

// A bucket is the keys with one first byte. It is moved in a transaction of its
// own, which keeps the lock short and the log small.
type bucket byte

const (
	lastBucket bucket = math.MaxUint8
	inBucket          = "key BETWEEN ?1 AND ?2"
)

func (b bucket) bounds() (first, last []byte) {
	last = bytes.Repeat([]byte{math.MaxUint8}, len(engine.Key{}))
	last[0] = byte(b)
	return last[:1], last
}

// dense reports whether sorted entries lie as close as those of a half-full bucket,
// as the lines of a large export do. They gain nothing by waiting in recent.
func dense(sorted []*store.Entry, full int) bool {
	span := prefix(&sorted[len(sorted)-1].Key) - prefix(&sorted[0].Key)
	buckets := float64(span) / (1 << 56)
	return float64(len(sorted)-1) > buckets*float64(full)/2
}

func prefix(key *engine.Key) uint64 { return binary.BigEndian.Uint64(key[:]) }

// merge moves some rows from recent to the main table, if recent is full.
//
// It keeps no state, so any process can carry on from any other. Buckets fill
// evenly and are moved in order: a merge is under way for as long as the last
// is full, and those that it has moved are far from half full again.
func (m *Memo) merge(ctx context.Context, full, rows int) error {
	n, err := m.countRecent(ctx, lastBucket)
	if err != nil || n < full {
		return err
	}
	for b := 0; b <= int(lastBucket) && rows > 0; b++ {
		n, err := m.countRecent(ctx, bucket(b))
		if err != nil {
			return err
		}
		if 2*n < full {
			continue
		}
		if err := m.move(ctx, bucket(b)); err != nil {
			return err
		}
		rows -= n
	}
	return nil
}

func (m *Memo) countRecent(ctx context.Context, b bucket) (n int, err error) {
	first, last := b.bounds()
	err = m.db.Reader.QueryRowContext(ctx, "SELECT count(*) FROM recent WHERE "+inBucket, first, last).Scan(&n)
	return n, err
}

func (m *Memo) move(ctx context.Context, b bucket) error {
	first, last := b.bounds()
	return m.db.Write(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, upsert(mainTable, "SELECT "+columns+" FROM recent WHERE "+inBucket), first, last); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, "DELETE FROM recent WHERE "+inBucket, first, last)
		return err
	})
}
