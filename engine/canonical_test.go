package engine_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/boardtest"
)

// Stored data depends on these. They must never change.
func TestGoldenKeys(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
	for _, b := range boardtest.Boards(boardtest.Wild(18, 34), 40, 1) {
		form := b.Canonical()
		least, _ := form.Board.AppendBinary(nil)
		for _, disguise := range boardtest.Disguises(form.Board) {
			if other, _ := disguise.AppendBinary(nil); string(other) < string(least) || disguise.Canonical().Key != form.Key {
				t.Fatalf("this comes before its canonical form, or has another key:\n%v", disguise)
			}
		}
	}
}

// plainRooms walls up what no gem can reach, a square at a time, and trims the wall around the rest.
func plainRooms(b engine.Board) engine.Board {
	reached := map[engine.Point]bool{}
	top, bottom, left, right := b.Height(), 0, b.Width(), 0
	var visit func(r, c int)
	visit = func(r, c int) {
		p := engine.Point{Row: r, Column: c}
		if b.At(p) == engine.Wall || reached[p] {
			return
		}
		reached[p] = true
		top, bottom, left, right = min(top, r), max(bottom, r), min(left, c), max(right, c)
		visit(r-1, c)
		visit(r+1, c)
		visit(r, c-1)
		visit(r, c+1)
	}
	for r, row := range b.Rows() {
		for c, square := range row {
			if strings.ContainsRune("123", square) {
				visit(r, c)
			}
		}
	}
	var rows []string
	for r := top - 1; r <= bottom+1; r++ {
		row := bytes.Repeat([]byte{engine.Wall}, right-left+3)
		for c := left; c <= right; c++ {
			if p := (engine.Point{Row: r, Column: c}); reached[p] {
				row[c-left+1] = b.At(p)
			}
		}
		rows = append(rows, string(row))
	}
	return boardtest.Must(rows...)
}

// Few gems among many walls leave winding rooms, and sealed ones.
func TestCanonicalKeepsJustWhatGemsCanReach(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		height, width := 1+rng.IntN(engine.MaxShortSide-2), 1+rng.IntN(engine.MaxLongSide-2)
		kinds := "@     " + strings.Repeat("#", rng.IntN(7))
		squares := make([]byte, height*width)
		for i := range squares {
			squares[i] = kinds[rng.IntN(len(kinds))]
		}
		for range 1 + rng.IntN(3) {
			squares[rng.IntN(len(squares))] = "123"[rng.IntN(3)]
		}
		inside := bytes.Join(slices.Collect(slices.Chunk(squares, width)), []byte("|"))
		b := walled(string(inside)).Orient(engine.Orientation(rng.IntN(engine.Orientations)))
		if form := b.Canonical(); !slices.Contains(boardtest.Disguises(plainRooms(b)), form.Board) {
			t.Fatalf("this board:\n%v\nhas the form\n%v", b, form.Board)
		}
	}
}

func TestParseKey(t *testing.T) {
	t.Parallel()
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
