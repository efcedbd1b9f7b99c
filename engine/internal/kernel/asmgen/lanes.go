package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These two move states between a list and the rows, two words at a time. They
// are told how far apart the rows are, so the AVX-512 kernel uses them too.

// gather takes four lanes at a time.
func gather() {
	TEXT("gatherAVX2", NOSPLIT, "func(rows []uint64, stride int, states []uint64, links *uint32, n, words int)")
	Pragma("noescape")
	lane, stride := Load(Param("rows").Base(), GP64()), Load(Param("stride"), GP64())
	states, words := Load(Param("states").Base(), GP64()), Load(Param("words"), GP64())
	next, last := Load(Param("links"), GP64()), Load(Param("n"), GP64())
	LEAQ(Mem{Base: next, Index: last, Scale: 4}, last)
	SHLQ(Imm(3), stride)

	Label("lanes")
	var from [4]reg.GPVirtual
	for i := range from {
		from[i] = GP64()
		MOVL(Mem{Base: next, Disp: 4 * i}, from[i].As32())
		SHRQ(Imm(2), from[i])
		IMULQ(words, from[i])
		LEAQ(Mem{Base: states, Index: from[i], Scale: 8}, from[i])
	}
	eachPair(lane, stride, words, func(row, word reg.Register) {
		pairs := [2]reg.VecVirtual{YMM(), YMM()}
		for i, pair := range pairs {
			VMOVDQU(Mem{Base: from[i], Index: word, Scale: 8}, pair.AsX())
			VINSERTI128(Imm(1), Mem{Base: from[i+2], Index: word, Scale: 8}, pair, pair)
		}
		first, second := YMM(), YMM()
		VPUNPCKLQDQ(pairs[1], pairs[0], first)
		VPUNPCKHQDQ(pairs[1], pairs[0], second)
		VMOVDQU(first, Mem{Base: row})
		VMOVDQU(second, Mem{Base: row, Index: stride, Scale: 1})
	})
	ADDQ(Imm(4*8), lane)
	ADDQ(Imm(4*4), next)
	CMPQ(next, last)
	JB(LabelRef("lanes"))
	avx2.end()
}

// eachPair emits a loop over the pairs of a state's words, with the address of
// the first one's row. The last pair overlaps the one before if the number is odd.
func eachPair(firstRow, stride, words reg.Register, body func(row, word reg.Register)) {
	row, word := GP64(), GP64()
	MOVQ(firstRow, row)
	XORQ(word, word)
	Label("pair")
	body(row, word)
	LEAQ(Mem{Base: row, Index: stride, Scale: 2}, row)
	ADDQ(Imm(3), word)
	CMPQ(word, words)
	LEAQ(Mem{Base: word, Disp: -1}, word)
	JB(LabelRef("pair"))
	JA(LabelRef("paired"))
	SUBQ(stride, row)
	DECQ(word)
	JMP(LabelRef("pair"))
	Label("paired")
}

// scatter takes four states at a time.
func scatter() {
	TEXT("scatterAVX2", NOSPLIT, "func(states, rows []uint64, stride int, lanes []uint16, words int)")
	Pragma("noescape")
	state, words := Load(Param("states").Base(), GP64()), Load(Param("words"), GP64())
	rows, stride := Load(Param("rows").Base(), GP64()), Load(Param("stride"), GP64())
	next, last := list("lanes")
	SHLQ(Imm(3), stride)

	Label("states")
	var lanes [4]reg.Register
	for i := range lanes {
		lanes[i] = entry(Mem{Base: next, Disp: 2 * i})
	}
	eachPair(rows, stride, words, func(row, word reg.Register) {
		to, secondRow := GP64(), GP64()
		LEAQ(Mem{Base: state, Index: word, Scale: 8}, to)
		LEAQ(Mem{Base: row, Index: stride, Scale: 1}, secondRow)
		for _, lane := range lanes {
			pair := XMM()
			VMOVQ(Mem{Base: row, Index: lane, Scale: 8}, pair)
			VMOVHPS(Mem{Base: secondRow, Index: lane, Scale: 8}, pair, pair)
			VMOVDQU(pair, Mem{Base: to})
			LEAQ(Mem{Base: to, Index: words, Scale: 8}, to)
		}
	})
	four := GP64()
	IMUL3Q(Imm(4*8), words, four)
	ADDQ(four, state)
	ADDQ(Imm(4*2), next)
	CMPQ(next, last)
	JB(LabelRef("states"))
	RET()
}
