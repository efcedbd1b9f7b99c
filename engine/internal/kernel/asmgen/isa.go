package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An isa is an instruction set. Its methods take the destination first.
type isa struct {
	name  string
	bytes int // to a vector

	// shortCorridor is the most squares that slide in registers, with straight code for each length.
	shortCorridor int
}

var (
	avx2   = isa{name: "AVX2", bytes: 32, shortCorridor: 14}
	avx512 = isa{name: "AVX512", bytes: 64, shortCorridor: 18}
)

// begin starts a function whose first parameter is the workspace, and returns that.
func (s isa) begin(name, parameters string) reg.Register {
	TEXT(name+s.name, NOSPLIT, "func(s *[65536]uint64, "+parameters+")")
	Pragma("noescape")
	return Load(Param("s"), GP64())
}

func (s isa) end() {
	VZEROUPPER()
	RET()
}

// list loads a []uint16 parameter as the addresses of its start and its end.
func list(name string) (start, end reg.Register) {
	start, end = Load(Param(name).Base(), GP64()), Load(Param(name).Len(), GP64())
	LEAQ(Mem{Base: start, Index: end, Scale: 2}, end)
	return start, end
}

// entry loads one entry of a list.
func entry(at Mem) reg.Register {
	value := GP64()
	MOVWQZX(at, value)
	return value
}

// nextGroup reads the count of a group, and moves the list on past it.
func nextGroup(list reg.Register) (first, count reg.Register) {
	first = GP64()
	count = entry(Mem{Base: list})
	LEAQ(Mem{Base: list, Disp: 2}, first)
	LEAQ(Mem{Base: first, Index: count, Scale: 2}, list)
	return first, count
}

// each emits a loop over the entries from first up to end, of which there is at least one.
func each(label string, first, end reg.Register, body func(place reg.Register)) {
	at := GP64()
	MOVQ(first, at)
	Label(label)
	body(entry(Mem{Base: at}))
	ADDQ(Imm(2), at)
	CMPQ(at, end)
	JB(LabelRef(label))
}

// at addresses the vector that lies so many vectors after a place in the workspace.
func (s isa) at(workspace, place reg.Register, vectors int) Mem {
	return Mem{Base: workspace, Index: place, Scale: 8, Disp: vectors * s.bytes}
}

// after addresses the vector that lies so many vectors after an address.
func (s isa) after(address reg.Register, vectors int) Mem {
	return Mem{Base: address, Disp: vectors * s.bytes}
}

func (s isa) pick(onAVX2, onAVX512 func()) {
	if s == avx2 {
		onAVX2()
	} else {
		onAVX512()
	}
}

func (s isa) vector() reg.VecVirtual {
	if s == avx2 {
		return YMM()
	}
	return ZMM()
}

func (s isa) zero() reg.VecVirtual {
	v := s.vector()
	s.xor(v, v, v)
	return v
}

func (s isa) load(from Op) reg.VecVirtual {
	v := s.vector()
	s.move(v, from)
	return v
}

func (s isa) move(to, from Op) { s.pick(func() { VMOVDQU(from, to) }, func() { VMOVDQU64(from, to) }) }

// In these, only b may be in memory.
func (s isa) and(to, a, b Op) { s.pick(func() { VPAND(b, a, to) }, func() { VPANDQ(b, a, to) }) }
func (s isa) or(to, a, b Op)  { s.pick(func() { VPOR(b, a, to) }, func() { VPORQ(b, a, to) }) }
func (s isa) xor(to, a, b Op) { s.pick(func() { VPXOR(b, a, to) }, func() { VPXORQ(b, a, to) }) }

// notAnd sets to = ^a & b.
func (s isa) notAnd(to, a, b Op) { s.pick(func() { VPANDN(b, a, to) }, func() { VPANDNQ(b, a, to) }) }

// The truth tables of VPTERNLOG's destination and its two sources.
const ternTo, ternA, ternB = 0xf0, 0xcc, 0xaa

// not inverts v.
func (s isa) not(v Op) {
	s.pick(func() {
		ones := s.zero()
		VPCMPEQQ(ones, ones, ones)
		s.xor(v, v, ones)
	}, func() { VPTERNLOGQ(Imm(0xff&^ternTo), v, v, v) })
}

// blend copies from into to where mask is set. Only mask may be in memory.
func (s isa) blend(to, mask, from Op) {
	s.pick(func() {
		t := s.vector()
		s.xor(t, to, from)
		s.and(t, t, mask)
		s.xor(to, to, t)
	}, func() { VPTERNLOGQ(Imm(ternA&ternB|ternTo&^ternB), mask, from, to) })
}

// orAnd sets to |= a & b.
func (s isa) orAnd(to, a, b Op) {
	s.pick(func() {
		t := s.vector()
		s.and(t, a, b)
		s.or(to, to, t)
	}, func() { VPTERNLOGQ(Imm(ternTo|ternA&ternB), b, a, to) })
}

// orXor sets to |= a ^ b.
func (s isa) orXor(to, a, b Op) {
	s.pick(func() {
		t := s.vector()
		s.xor(t, a, b)
		s.or(to, to, t)
	}, func() { VPTERNLOGQ(Imm(ternTo|(ternA^ternB)), b, a, to) })
}

// test sets the zero flag if a & b is zero.
func (s isa) test(a, b Op) {
	s.pick(func() { VPTEST(b, a) }, func() {
		k := K()
		VPTESTMQ(b, a, k)
		KORTESTW(k, k)
	})
}
