package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (s isa) touching() {
	workspace := s.begin("touching", "pairs []uint16, lanes *[2][8]uint64")
	next, last := list("pairs")
	leftLow, leftHigh, leftGone := s.zero(), s.zero(), s.zero()
	anyAcross, anyDown := s.zero(), s.zero()
	left := GP64()
	XORQ(left, left)

	Label("pair")
	at, above := entry(Mem{Base: next}), entry(Mem{Base: next, Disp: 2})
	gem, across, down := s.vector(), s.vector(), s.vector()
	low, high := s.load(s.at(workspace, at, 1)), s.load(s.at(workspace, at, 2))
	s.xor(across, leftLow, low)
	s.orXor(across, leftHigh, high)
	s.move(leftLow, low)
	s.move(leftHigh, high)
	s.xor(down, leftLow, s.at(workspace, above, 1))
	s.orXor(down, leftHigh, s.at(workspace, above, 2))
	s.or(gem, leftLow, leftHigh)
	s.notAnd(across, across, gem)
	s.notAnd(down, down, gem)
	s.or(leftGone, leftGone, across)
	s.move(s.at(workspace, left, goneAt), leftGone)
	s.or(leftGone, across, down)
	s.or(anyAcross, anyAcross, across)
	s.or(anyDown, anyDown, down)
	s.or(down, down, s.at(workspace, above, goneAt))
	s.move(s.at(workspace, above, goneAt), down)
	MOVQ(at, left)
	ADDQ(Imm(4), next)
	CMPQ(next, last)
	JB(LabelRef("pair"))

	lanes := Mem{Base: Load(Param("lanes"), GP64())}
	s.move(lanes, anyAcross)
	s.move(lanes.Offset(avx512.bytes), anyDown) // a Vector has room for the widest
	s.end()
}

func (s isa) loneGems() {
	workspace := s.begin("loneGems", "groups, neighbours []uint16, stranded, gems *[8]uint64")
	s.tally(workspace)
	s.findStranded(workspace)
	s.end()
}

// tally stores, for each group and colour, the lanes with at least one gem and with exactly one.
func (s isa) tally(workspace reg.Register) {
	next, last := list("groups")
	tally := GP64()
	all := s.zero()
	LEAQ(s.after(workspace, talliesAt), tally)

	Label("group")
	first, _ := nextGroup(next)
	one := [3]reg.VecVirtual{s.zero(), s.zero(), s.zero()}
	more := [3]reg.VecVirtual{s.zero(), s.zero(), s.zero()}
	each("square", first, next, func(place reg.Register) {
		gem := [3]reg.VecVirtual{s.load(s.at(workspace, place, 1)), s.load(s.at(workspace, place, 2)), s.vector()}
		s.and(gem[2], gem[0], gem[1])
		s.xor(gem[0], gem[0], gem[2])
		s.xor(gem[1], gem[1], gem[2])
		for colour := range gem {
			s.orAnd(more[colour], one[colour], gem[colour])
			s.or(one[colour], one[colour], gem[colour])
		}
	})
	for colour := range one {
		s.move(s.after(tally, colour), one[colour])
		s.xor(more[colour], more[colour], one[colour])
		s.move(s.after(tally, 3+colour), more[colour])
		s.or(all, all, one[colour])
	}
	ADDQ(U32(tallyStride*s.bytes), tally)
	CMPQ(next, last)
	JB(LabelRef("group"))
	s.move(Mem{Base: Load(Param("gems"), GP64())}, all)
}

func (s isa) findStranded(workspace reg.Register) {
	next, last := list("neighbours")
	tally := GP64()
	stranded := s.zero()
	LEAQ(s.after(workspace, talliesAt), tally)

	Label("neighbours")
	first, count := nextGroup(next)
	near := [3]reg.VecVirtual{s.zero(), s.zero(), s.zero()}
	TESTQ(count, count)
	JZ(LabelRef("alone"))
	each("neighbour", first, next, func(place reg.Register) {
		for colour, v := range near {
			s.or(v, v, s.at(workspace, place, colour))
		}
	})
	Label("alone")
	for colour, v := range near {
		s.notAnd(v, v, s.after(tally, 3+colour))
		s.or(stranded, stranded, v)
	}
	ADDQ(U32(tallyStride*s.bytes), tally)
	CMPQ(next, last)
	JB(LabelRef("neighbours"))
	s.move(Mem{Base: Load(Param("stranded"), GP64())}, stranded)
}
