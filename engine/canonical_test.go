package engine_test

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/boardtest"
)

// Stored data depends on these. They must never change.
func TestGoldenKeys(t *testing.T) {
	form := walled("2|@| |2|3").Canonical()
	if want := walled("1@ 12"); form.Board != want {
		t.Fatalf("got\n%v", form.Board)
	}
	// The tag, 3 × 7, and the digits 3 2 1 and 3 4 0 in base 6.
	if sum := sha256.Sum256([]byte("fangems/1\x00\x03\x07\x79\x84")); form.Key != engine.Key(sum[:16]) {
		t.Errorf("got %v, want %x", form.Key, sum[:16])
	}

	all := sha256.New()
	for _, name := range []string{"published20", "judge2000", "dense20"} {
		boards, _ := readCorpus(t, name)
		for _, b := range boards {
			form := b.Canonical()
			all.Write(append(form.Key[:], byte(form.Orientation)))
		}
	}
	if got := hex.EncodeToString(all.Sum(nil)[:8]); got != "6d2769abea2f9ce0" {
		t.Errorf("the keys of the corpora sum to %s", got)
	}
}

func TestWhatTheKeyIgnores(t *testing.T) {
	key := walled("1 @| #1").Canonical().Key
	for inside, same := range map[string]bool{
		"#####|#1 @#|# #1#":   true,  // extra wall
		"1 @#@ | #1# @":       true,  // a sealed room with no gem
		"1 @#11| #1###":       false, // a sealed room with gems
		"1  | #1":             false,
		"1 @| #2":             false,
		"1 @ | #1#":           false,
		"1 @| #1|###|  #|@@ ": true,
	} {
		if got := walled(inside).Canonical().Key == key; got != same {
			t.Errorf("%q: same key is %v", inside, got)
		}
	}
	if walled("@ ").Canonical() != boardtest.Must("#").Canonical() {
		t.Error("boards with no gems differ")
	}
}

func TestCanonicalIsTheLeastDisguise(t *testing.T) {
	for _, b := range boardtest.Boards(boardtest.Wild(18, 34), 40, 1) {
		form := b.Canonical()
		least, _ := form.Board.MarshalBinary()
		for _, disguise := range boardtest.Disguises(form.Board) {
			if other, _ := disguise.MarshalBinary(); string(other) < string(least) || disguise.Canonical().Key != form.Key {
				t.Fatalf("this comes before its canonical form, or has another key:\n%v", disguise)
			}
		}
	}
}

func TestParseKey(t *testing.T) {
	key := walled("1 1").Canonical().Key
	if got, err := engine.ParseKey(strings.ToUpper(key.String())); err != nil || got != key {
		t.Errorf("got %v, %v", got, err)
	}
	for _, s := range []string{"", key.String()[2:], key.String() + "00", strings.Repeat("z", 32)} {
		if _, err := engine.ParseKey(s); err == nil {
			t.Errorf("%q was accepted", s)
		}
	}
}
