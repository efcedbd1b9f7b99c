//go:build linux

package main

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/fangems/fangems/test/kit/rig"
)

func TestTheSeedDecidesThePlanAndEveryKindGetsItsTurn(t *testing.T) {
	kinds := rig.Faults()
	plan := func(seed uint64) (text string) {
		for _, hand := range deal(kinds, options{faults: 2 * len(kinds), clusters: 3, seed: seed}) {
			for _, b := range hand {
				text += fmt.Sprintf("<%s> %v %v\n", b.fault.Name, b.calm, b.hold)
			}
		}
		return text
	}
	first := plan(1)
	if plan(1) != first || plan(2) == first {
		t.Error("the plan does not follow the seed")
	}
	for _, kind := range kinds {
		if n := strings.Count(first, "<"+kind.Name+">"); n != 2 {
			t.Errorf("%s comes %d times, not twice", kind.Name, n)
		}
	}
}

func TestALateRecoveryFailsTheSoak(t *testing.T) {
	const promise = 15 * time.Second
	kinds := []rig.Fault{{Name: "bounded", Promise: promise}, {Name: "slow"}}
	r := newReport(io.Discard, 4)
	r.add(0, kinds[0], time.Second)
	r.add(0, kinds[0], promise)
	r.add(0, kinds[1], time.Minute)
	if err := r.verdict(); err != nil {
		t.Fatal(err)
	}
	r.add(1, kinds[0], 16*time.Second)
	if r.verdict() == nil {
		t.Error("16 s passed")
	}
	var table strings.Builder
	r.write(&table, kinds, 1, time.Minute)
	if want := "| bounded | 3 | 15.0 s | 16.0 s |"; !strings.Contains(table.String(), want) {
		t.Errorf("no %q in:\n%s", want, &table)
	}
}
