package wire

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"math/big"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/test/kit/boardtest"
)

var (
	key  = engine.Key{0: 0xaa, 15: 0xbb}
	jobs = []Job{{Position: 300, Orientation: 5, Key: key, Input: []byte{3, 5, 117}}}
	task = Task{ID: 77, Batch: 9, Kind: Solve, Limits: solve.Limits{MaxMoves: 18, Timeout: time.Microsecond}, Alone: true, Jobs: jobs}
)

const jobsHex = "01" + "ac02" + "05" + "aa0000000000000000000000000000bb" + "03030575"

// golden pins a stored form. A change to any needs a new Version.
func golden[T any](t *testing.T, value T, encode func(T) []byte, decode func([]byte) (T, error), want string) {
	t.Helper()
	data := encode(value)
	if got := hex.EncodeToString(data); got != want {
		t.Errorf("encoded as\n%s, want\n%s", got, want)
	}
	if got, err := decode(data); err != nil || !reflect.DeepEqual(got, value) {
		t.Errorf("decoded as %+v: %v", got, err)
	}
	for n := 1; n < len(data); n++ {
		if _, err := decode(data[:n]); !errors.Is(err, ErrDamaged) {
			t.Errorf("the first %d bytes: %v", n, err)
		}
	}
}

func decodeTask77(data []byte) (Task, error) { return DecodeTask(task.ID, data) }

func withChecksum(data []byte) []byte {
	return binary.BigEndian.AppendUint32(slices.Clip(data), crc32.ChecksumIEEE(data))
}

func TestStoredForms(t *testing.T) {
	golden(t, task, Task.Encode, decodeTask77, "02"+"4d"+"09"+"05736f6c7665"+"12"+"e807"+"0100"+jobsHex+"acec21ae")
	golden(t, jobs, EncodeJobs, DecodeJobs, "01"+jobsHex)
	golden(t, []Answer{
		{1, corpus.Solved, corpus.FromSearch, "DL", nil}, {2, corpus.Unsolvable, corpus.FromMemo, "", nil},
		{3, corpus.BeyondLimit, corpus.FromMemo, "", nil}, {4, corpus.Invalid, corpus.FromInspection, "", nil},
	}, EncodeAnswers, DecodeAnswers, "0104"+"01000202444c"+"02010100"+"03020100"+"04030000")
	golden(t, Input{Files: []corpus.File{{Name: "a", Cases: 2, Missing: 3}}}, Input.Encode, DecodeInput, "0101"+"01610203")
	golden(t, []corpus.Answer{
		{Case: corpus.Case{Input: 1, File: "a", Number: 2, Line: 3, ID: "7", Board: boardtest.Must("#####", "#1 1#", "#####")},
			Key: key, Status: corpus.Pending, Source: corpus.FromSearch},
		{Case: corpus.Case{Input: 1, File: "a", Number: 3, Line: 8, Invalid: "x"}, Error: "x", Status: corpus.Pending, Source: corpus.FromSearch},
	}, EncodeCases, DecodeCases, "0102"+"010161"+"010203"+"0137"+"00"+"aa0000000000000000000000000000bb"+"03030575"+"00"+"010308"+"00"+"0178")
}

func TestStoredFormsOfDetails(t *testing.T) {
	const figures = `{"Solutions":2,"Next":[1,-1,0,3],"Positions":5,"Dead":1,"Cascade":1,"Luck":"3/4","Spare":[{"Row":1,"Column":2}],"Steps":[null]}`
	analysis := &corpus.Analysis{
		Solutions: big.NewInt(2), Next: &corpus.Next{1, -1, 0, 3}, Positions: 5, Dead: 1, Cascade: new(1), Luck: big.NewRat(3, 4),
		Spare: []engine.Point{{Row: 1, Column: 2}}, Steps: []*corpus.Next{nil},
	}
	golden(t, []Answer{{1, corpus.Solved, corpus.FromSearch, "L", &Detail{Error: "x", Analysis: analysis}}}, EncodeAnswers, DecodeAnswers,
		"0101"+"010005014c"+"00"+"0178"+"7f"+hex.EncodeToString([]byte(figures)))
	made := Answer{0, Unsearched, corpus.FromSearch, "", &Detail{Board: boardtest.Must("#####", "#1 1#", "#####"), Key: key}}
	golden(t, []Candidate{{}, {Drawn: true}, {Drawn: true, Suits: true, Excluded: true, Answer: made}}, EncodeCandidates, DecodeCandidates,
		"0103"+"00"+"01"+"07"+"00040500"+"03030575"+"aa0000000000000000000000000000bb"+"0000")
}

func TestAnswersJoin(t *testing.T) {
	a, b := Answer{9, corpus.Solved, corpus.FromMemo, "U", nil}, Answer{2, corpus.Unsolvable, corpus.FromSearch, "", nil}
	got, err := DecodeAnswers(slices.Concat(EncodeAnswers([]Answer{a}), EncodeAnswers(nil), EncodeAnswers([]Answer{b})))
	if err != nil || !slices.Equal(got, []Answer{a, b}) {
		t.Errorf("got %v: %v", got, err)
	}
}

// Damage must never pass for a newer format, which stops the worker.
func TestDamagedTaskIsNotANewerOne(t *testing.T) {
	for bit := range 8 * len(task.Encode()) {
		data := task.Encode()
		data[bit/8] ^= 1 << (bit % 8)
		if _, err := decodeTask77(data); !errors.Is(err, ErrDamaged) {
			t.Errorf("with bit %d flipped: %v", bit, err)
		}
	}
	if _, err := decodeTask77(withChecksum([]byte{TaskVersion + 1, 0xff})); !errors.Is(err, ErrTooNew) {
		t.Errorf("a newer task: %v", err)
	}
}

func FuzzDecodeTask(f *testing.F) {
	data := task.Encode()
	f.Add(data[:len(data)-crc32.Size])
	f.Fuzz(func(t *testing.T, data []byte) {
		if decoded, err := decodeTask77(withChecksum(data)); err == nil {
			if again, err := decodeTask77(decoded.Encode()); err != nil || !reflect.DeepEqual(again, decoded) {
				t.Errorf("%+v came back as %+v: %v", decoded, again, err)
			}
		}
	})
}
