package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// transpose treats each 64-bit column of a row's 64 vectors as a 64 × 64 matrix
// of bits. Of the six stages of exchanges, it does three at a time in registers.
func (s isa) transpose() {
	row := s.begin("transpose", "words, eighths int, back bool")
	words, eighths := Load(Param("words"), GP64()), Load(Param("eighths"), GP64())
	back := Load(Param("back"), GP8())
	ADDQ(U32(rowsAt*s.bytes), row)
	masks := map[int]reg.VecVirtual{}
	for shift := 1; shift < 64; shift *= 2 {
		masks[shift] = s.constant(^uint64(0) / (1<<shift + 1)) // shift ones, shift zeros, and so on
	}

	Label("row")
	TESTB(back, back)
	JNZ(LabelRef("across"))
	Label("within")
	s.eachSet("within_set", row, 1, eighths, func(at reg.Register) { s.threeStages(at, 1, masks) })
	TESTB(back, back)
	JNZ(LabelRef("transposed"))
	Label("across")
	for used := 1; used < 8; used *= 2 {
		gather, more := fmt.Sprint("gather", used), fmt.Sprint("more_than", used)
		CMPQ(eighths, Imm(uint64(used)))
		JA(LabelRef(more))
		TESTB(back, back)
		JNZ(LabelRef(gather))
		s.eachSet(fmt.Sprint("spread_set", used), row, 8, U32(8), func(at reg.Register) { s.spreadBytes(at, used, masks) })
		JMP(LabelRef("transposed"))
		Label(gather)
		s.eachSet(fmt.Sprint("gather_set", used), row, 8, U32(8), func(at reg.Register) { s.gatherBytes(at, used, masks) })
		JMP(LabelRef("within"))
		Label(more)
	}
	s.eachSet("across_set", row, 8, U32(8), func(at reg.Register) { s.threeStages(at, 8, masks) })
	TESTB(back, back)
	JNZ(LabelRef("within"))
	Label("transposed")
	ADDQ(U32(rowStride*s.bytes), row)
	DECQ(words)
	JNZ(LabelRef("row"))
	s.end()
}

// eachSet emits a loop over so many sets of eight vectors that lie step apart.
func (s isa) eachSet(label string, row reg.Register, step int, sets Op, body func(at reg.Register)) {
	at, remaining := GP64(), GP64()
	MOVQ(row, at)
	MOVQ(sets, remaining)
	Label(label)
	body(at)
	ADDQ(U32(8/step*s.bytes), at)
	DECQ(remaining)
	JNZ(LabelRef(label))
}

func (s isa) threeStages(at reg.Register, step int, masks map[int]reg.VecVirtual) {
	v := s.loadSet(at, step, 8)
	s.exchangeAll(v, step, masks)
	s.storeSet(at, step, v)
}

// spreadBytes is threeStages for a set whose vectors after the first few stand for zeros.
func (s isa) spreadBytes(at reg.Register, used int, masks map[int]reg.VecVirtual) {
	v := s.loadSet(at, 8, used)
	s.exchangeAll(v, 8, masks)
	for len(v) < 8 {
		shift := 8 * len(v)
		for _, a := range v {
			b := s.vector()
			VPSRLQ(Imm(uint64(shift)), a, b)
			s.and(b, b, masks[shift])
			s.and(a, a, masks[shift])
			v = append(v, b)
		}
	}
	s.storeSet(at, 8, v)
}

// gatherBytes undoes spreadBytes.
func (s isa) gatherBytes(at reg.Register, used int, masks map[int]reg.VecVirtual) {
	v := s.loadSet(at, 8, 8)
	for half := 4; half >= used; half /= 2 {
		for i, a := range v[:half] {
			VPSLLQ(Imm(uint64(8*half)), v[i+half], v[i+half])
			s.or(a, a, v[i+half])
		}
	}
	s.exchangeAll(v[:used], 8, masks)
	s.storeSet(at, 8, v[:used])
}

func (s isa) loadSet(at reg.Register, step, n int) (v []reg.VecVirtual) {
	for i := range n {
		v = append(v, s.load(s.after(at, i*step)))
	}
	return v
}

func (s isa) storeSet(at reg.Register, step int, v []reg.VecVirtual) {
	for i := range v {
		s.move(s.after(at, i*step), v[i])
	}
}

// exchangeAll does the stages that stay among some vectors.
func (s isa) exchangeAll(v []reg.VecVirtual, step int, masks map[int]reg.VecVirtual) {
	for apart := len(v) / 2; apart > 0; apart /= 2 {
		for i := range v {
			if i&apart == 0 {
				s.exchange(v[i], v[i+apart], apart*step, masks[apart*step])
			}
		}
	}
}

// exchange swaps the bits of b under mask with the bits of a under mask << shift.
func (s isa) exchange(a, b reg.VecVirtual, shift int, mask reg.VecVirtual) {
	t := s.vector()
	VPSRLQ(Imm(uint64(shift)), a, t)
	s.pick(func() {
		if shift >= 16 {
			exchangeWords(a, b, t, shift)
			return
		}
		s.xor(t, t, b)
		s.and(t, t, mask)
		s.xor(b, b, t)
		VPSLLQ(Imm(uint64(shift)), t, t)
		s.xor(a, a, t)
	}, func() {
		u := s.vector()
		VPSLLQ(Imm(uint64(shift)), b, u)
		s.blend(b, mask, t)
		VPTERNLOGQ(Imm(ternA&ternTo|ternB&^ternA), u, mask, a)
	})
}

// exchangeWords is exchange for whole 16-bit words, which AVX2 can blend. It is given a >> shift.
func exchangeWords(a, b, shifted reg.VecVirtual, shift int) {
	upper := map[int]uint64{16: 0b10101010, 32: 0b11001100}[shift]
	u := YMM()
	VPSLLQ(Imm(uint64(shift)), b, u)
	VPBLENDW(Imm(upper), b, shifted, b)
	VPBLENDW(Imm(upper), u, a, a)
}

func (s isa) constant(value uint64) reg.VecVirtual {
	r := GP64()
	MOVQ(U64(value), r)
	return s.broadcast(r)
}

func (s isa) broadcast(r reg.Register) reg.VecVirtual {
	x := XMM()
	v := s.vector()
	VMOVQ(r, x)
	VPBROADCASTQ(x, v)
	return v
}

// hash sums eight vectors of lanes at a time, down all the rows.
func (s isa) hash() {
	at := s.begin("hash", "keys []uint64, eighths int")
	keys, words := Load(Param("keys").Base(), GP64()), Load(Param("keys").Len(), GP64())
	remaining := Load(Param("eighths"), GP64())

	Label("lanes")
	var sums [8]reg.VecVirtual
	for i := range sums {
		sums[i] = s.zero()
	}
	row, w := GP64(), GP64()
	LEAQ(s.after(at, rowsAt), row)
	XORQ(w, w)
	Label("row")
	key := s.vector()
	VPBROADCASTQ(Mem{Base: keys, Index: w, Scale: 8}, key)
	for i, sum := range sums {
		low, high := s.vector(), s.vector()
		VPADDQ(s.after(row, i), key, low)
		VPSHUFD(Imm(0b11_11_01_01), low, high)
		VPMULUDQ(high, low, low)
		VPADDQ(low, sum, sum)
	}
	ADDQ(U32(rowStride*s.bytes), row)
	INCQ(w)
	CMPQ(w, words)
	JB(LabelRef("row"))
	for i, sum := range sums {
		s.move(s.after(at, hashesAt+i), sum)
	}
	ADDQ(U32(len(sums)*s.bytes), at)
	DECQ(remaining)
	JNZ(LabelRef("lanes"))
	s.end()
}
