package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The sizes of kernel.SmallState and kernel.SmallMoves, in bytes.
const (
	smallStateBytes = 3 * 8
	smallMovesBytes = 3*32 + 8
)

// slideRounds is enough to move a piece by 1 + 2 + 4 squares.
const slideRounds = 3

// A smallKernel holds one state in all four lanes, which make the moves D, L, R and U.
type smallKernel struct {
	isa
	planes [3]reg.VecVirtual // pieces, low, high
	floor  reg.VecVirtual
	// Round r moves by 2^r squares. To go forwards, D and R shift up, and L and U shift down.
	up, down [slideRounds]Mem
	// clear[r] is the squares with at least 2^r more of their corridor ahead of them.
	clear         [slideRounds]reg.VecVirtual
	notLastColumn reg.VecVirtual
}

// playSmall needs only four lanes, so the AVX-512 kernel uses it too.
func playSmall() {
	const notFirstColumn, notLastColumn, all = 0xfefefefefefefefe, 0x7f7f7f7f7f7f7f7f, 1<<64 - 1
	k := smallKernel{isa: avx2}
	for r := range slideRounds {
		k.up[r] = lanes(fmt.Sprint("up", r), 8<<r, 0, 1<<r, 0)
		k.down[r] = lanes(fmt.Sprint("down", r), 0, 1<<r, 0, 8<<r)
	}
	notAtEdge := lanes("notAtEdge", all, notFirstColumn, notLastColumn, all)

	TEXT("playSmallAVX2", NOSPLIT, "func(floor uint64, from *uint64, n int, to *uint64)")
	Pragma("noescape")
	from, remaining := Load(Param("from"), GP64()), Load(Param("n"), GP64())
	to := Load(Param("to"), GP64())
	k.floor = k.broadcast(Load(Param("floor"), GP64()))
	k.notLastColumn = k.constant(notLastColumn)
	k.clear[0] = k.backwards(k.floor, 0)
	k.and(k.clear[0], k.clear[0], k.floor)
	k.and(k.clear[0], k.clear[0], notAtEdge)
	for r := 1; r < slideRounds; r++ {
		k.clear[r] = k.backwards(k.clear[r-1], r-1)
		k.and(k.clear[r], k.clear[r], k.clear[r-1])
	}

	Label("state")
	for i := range k.planes {
		k.planes[i] = k.vector()
		VPBROADCASTQ(Mem{Base: from, Disp: 8 * i}, k.planes[i])
	}
	vanished := GP64()
	XORQ(vanished, vanished)

	Label("cascade")
	k.slide()
	gone := k.touching()
	k.test(gone, gone)
	JZ(LabelRef("rest"))
	for _, plane := range k.planes {
		k.notAnd(plane, gone, plane)
	}
	quiet := GP64()
	VPCMPEQQ(k.zero(), gone, gone)
	VMOVMSKPD(gone, quiet.As32())
	XORQ(Imm(15), quiet)
	ORQ(quiet, vanished)
	JMP(LabelRef("cascade"))

	Label("rest")
	for i, plane := range k.planes {
		k.move(k.after(to, i), plane)
	}
	MOVQ(vanished, k.after(to, len(k.planes)))
	ADDQ(Imm(smallStateBytes), from)
	ADDQ(Imm(smallMovesBytes), to)
	DECQ(remaining)
	JNZ(LabelRef("state"))
	k.end()
}

// slide has no branch. A piece moves as far as there are empty squares ahead of
// it in its corridor, and round r moves those for which bit r of that count is
// set. This is "compress" from Hacker's Delight, cut short at each wall.
func (k smallKernel) slide() {
	for r, bit := range k.countHoles() {
		for _, plane := range k.planes {
			moving := k.vector()
			k.and(moving, plane, bit)
			k.xor(plane, plane, moving)
			VPSLLVQ(k.up[r], moving, moving)
			VPSRLVQ(k.down[r], moving, moving)
			k.or(plane, plane, moving)
		}
	}
}

// countHoles returns the bits of the number of empty squares from the front of its
// corridor up to each square. Round r adds to each count the one 2^r squares ahead.
func (k smallKernel) countHoles() []reg.VecVirtual {
	holes := k.vector()
	k.xor(holes, k.floor, k.planes[0])
	count := []reg.VecVirtual{holes}
	for r := range slideRounds {
		var carry reg.VecVirtual
		for i, bit := range count {
			ahead, both := k.backwards(bit, r), k.vector()
			k.and(ahead, ahead, k.clear[r])
			carries := i+1 < slideRounds // no piece has eight holes ahead
			if carries {
				k.and(both, bit, ahead)
			}
			k.xor(bit, bit, ahead)
			if carry != nil && carries {
				k.orAnd(both, bit, carry)
			}
			if carry != nil {
				k.xor(bit, bit, carry)
			}
			carry = both
		}
		if len(count) < slideRounds {
			count = append(count, carry)
		}
	}
	return count
}

// backwards shifts some squares by 2^r against each lane's move.
func (k smallKernel) backwards(squares reg.VecVirtual, r int) reg.VecVirtual {
	shifted := k.vector()
	VPSRLVQ(k.up[r], squares, shifted)
	VPSLLVQ(k.down[r], shifted, shifted)
	return shifted
}

// touching returns the gems that have a neighbour of their own colour.
func (k smallKernel) touching() reg.VecVirtual {
	low, high := k.planes[1], k.planes[2]
	gems := k.vector()
	k.or(gems, low, high)
	var pairs [2]reg.VecVirtual
	for i, apart := range []uint64{1, 8} {
		pair, other := k.vector(), k.vector()
		VPSRLQ(Imm(apart), low, pair)
		VPSRLQ(Imm(apart), high, other)
		k.xor(pair, pair, low)
		k.orXor(pair, other, high)
		k.notAnd(pair, pair, gems)
		if apart == 1 {
			k.and(pair, pair, k.notLastColumn)
		}
		VPSLLQ(Imm(apart), pair, other)
		k.or(pair, pair, other)
		pairs[i] = pair
	}
	k.or(gems, pairs[0], pairs[1])
	return gems
}

// lanes declares a constant vector.
func lanes(name string, values ...uint64) Mem {
	vector := GLOBL(name, RODATA|NOPTR)
	for i, value := range values {
		DATA(8*i, U64(value))
	}
	return vector
}
