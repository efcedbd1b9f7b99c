package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The lanes that slide each way are kept among the counts, where no short corridor reaches.
const forwardAt, backwardAt = listsAt - 1, listsAt - 2

// slideBothWays is the first slide of two opposite moves. The backward lanes have each
// corridor mirrored while it slides, which costs less than sliding it twice.
func (s isa) slideBothWays() {
	k := slider{isa: s, bothWays: true, workspace: s.begin("slideBothWays", "forward, backward *[8]uint64, corridors []uint16")}
	k.moving = s.load(Mem{Base: Load(Param("forward"), GP64())})
	backward := s.load(Mem{Base: Load(Param("backward"), GP64())})
	s.move(s.after(k.workspace, forwardAt), k.moving)
	s.move(s.after(k.workspace, backwardAt), backward)
	s.or(k.moving, k.moving, backward)
	k.emptyLists()
	k.listJobs("any", false)

	for length := 2; length <= s.shortCorridor; length++ {
		k.eachJob(length, func(squares, _ reg.Register) { k.slideShort(squares, length) })
	}
	k.eachJob(s.shortCorridor+1, func(squares, job reg.Register) {
		k.mirrorLong("mirror", squares, job)
		k.slideLong(squares, job)
		k.mirrorLong("restore", squares, job)
	})
	s.end()
}

// mirror reverses a row in the backward lanes, if there are any.
func (k slider) mirror(row []reg.VecVirtual) {
	for i := 0; k.bothWays && i < len(row)/2; i++ {
		one, other := row[i], row[len(row)-1-i]
		differ := k.vector()
		k.xor(differ, one, other)
		k.and(differ, differ, k.after(k.workspace, backwardAt))
		k.xor(one, one, differ)
		k.xor(other, other, differ)
	}
}

// mirrorLong is mirror for a corridor in memory.
func (k slider) mirrorLong(label string, squares, job reg.Register) {
	front, back := GP64(), GP64()
	MOVQ(squares, front)
	MOVQ(Mem{Base: job, Disp: jobLength}, back)
	LEAQ(Mem{Base: squares, Index: back, Scale: 2, Disp: -2}, back)
	Label(label)
	one, other := entry(Mem{Base: front}), entry(Mem{Base: back})
	for bit := range 3 {
		pair := []reg.VecVirtual{k.load(k.at(k.workspace, one, bit)), k.load(k.at(k.workspace, other, bit))}
		k.mirror(pair)
		k.move(k.at(k.workspace, one, bit), pair[0])
		k.move(k.at(k.workspace, other, bit), pair[1])
	}
	ADDQ(Imm(2), front)
	SUBQ(Imm(2), back)
	CMPQ(front, back)
	JB(LabelRef(label))
}

// mirroredHoles returns the forward lanes where a square is empty, and the backward ones where its opposite is.
func (k slider) mirroredHoles(place, opposite reg.Register) reg.VecVirtual {
	holes, behind := k.load(k.at(k.workspace, place, 0)), k.load(k.at(k.workspace, opposite, 0))
	k.notAnd(holes, holes, k.after(k.workspace, forwardAt))
	k.notAnd(behind, behind, k.after(k.workspace, backwardAt))
	k.or(holes, holes, behind)
	return holes
}

// occupyOneWay sets whether a square holds a piece in the lanes that slide one way, and
// leaves those that slide the other. The lanes that rest are all among the filled ones.
func (k slider) occupyOneWay(place reg.Register, filled reg.VecVirtual, ownAt, otherAt int) {
	square := k.at(k.workspace, place, 0)
	occupied, kept := k.load(square), k.vector()
	k.or(occupied, occupied, k.after(k.workspace, ownAt))
	k.or(kept, filled, k.after(k.workspace, otherAt))
	k.and(occupied, occupied, kept)
	k.move(square, occupied)
}
