package main

import (
	"fmt"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A corridor is the registers that describe the corridor whose pieces slide.
type corridor struct {
	workspace  reg.Register
	first, end reg.Register // its entries, from the front
	count      reg.Register
	kept       reg.Register // the end of its masks of the pieces that stay on the board
	moving     reg.VecVirtual
}

// slide takes the three bits of a square one after another, so that the whole
// stack of one bit fits in registers.
func (s isa) slide() {
	c := corridor{workspace: s.begin("slide", "lanes *[8]uint64, corridors []uint16, everywhere bool")}
	c.moving = s.load(Mem{Base: Load(Param("lanes"), GP64())})
	next, last := list("corridors")
	everywhere := Load(Param("everywhere"), GP8())

	Label("corridor")
	CMPQ(next, last)
	JAE(LabelRef("done"))
	c.first, c.count = nextGroup(next)
	TESTB(everywhere, everywhere)
	JNZ(LabelRef("trim"))

	Comment("Skip the corridor if nothing in it is gone.")
	gone := s.zero()
	each("gone", c.first, next, func(place reg.Register) { s.or(gone, gone, s.at(c.workspace, place, goneAt)) })
	s.test(gone, c.moving)
	JZ(LabelRef("corridor"))

	Comment("Leave out the squares at the back that are empty in every lane.")
	Label("trim")
	s.test(c.moving, s.at(c.workspace, entry(Mem{Base: c.first, Index: c.count, Scale: 2, Disp: -2}), 0))
	JNZ(LabelRef("trimmed"))
	DECQ(c.count)
	JNZ(LabelRef("trim"))
	JMP(LabelRef("corridor"))

	Label("trimmed")
	for length := 1; length <= shortCorridor; length++ {
		longer := fmt.Sprintf("over%d", length)
		CMPQ(c.count, Imm(uint64(length)))
		JA(LabelRef(longer))
		s.slideShort(c, length)
		Label(longer)
	}
	c.end, c.kept = GP64(), GP64()
	LEAQ(Mem{Base: c.first, Index: c.count, Scale: 2}, c.end)
	LEAQ(s.after(c.workspace, keptAt), c.kept)
	each("kept", c.first, c.end, func(place reg.Register) {
		s.move(Mem{Base: c.kept}, s.kept(c, place))
		ADDQ(Imm(uint64(s.bytes)), c.kept)
	})

	s.eachBit(c, "bit", func(bit reg.Register) {
		stack := s.push(c, bit)
		s.pop(c, bit, stack)
	})

	Label("done")
	s.end()
}

// kept returns the moving lanes where a square holds a piece that is not gone.
func (s isa) kept(c corridor, place reg.Register) reg.VecVirtual {
	kept := s.load(s.at(c.workspace, place, goneAt))
	s.notAnd(kept, kept, s.at(c.workspace, place, 0))
	s.and(kept, kept, c.moving)
	return kept
}

// eachBit emits a loop over the three bits of a square, and goes on to the next
// corridor. The body gets the workspace's address, moved along to that bit.
func (s isa) eachBit(c corridor, label string, body func(bit reg.Register)) {
	bit := GP64()
	LEAQ(s.after(c.workspace, 2), bit)
	Label(label)
	body(bit)
	SUBQ(Imm(uint64(s.bytes)), bit)
	CMPQ(bit, c.workspace)
	JAE(LabelRef(label))
	JMP(LabelRef("corridor"))
}

// Most corridors are so short that mispredicted loops would cost more than the
// work. Each length up to shortCorridor gets straight code, all in registers.
const shortCorridor = 7

func (s isa) slideShort(c corridor, length int) {
	place := func(i int) reg.Register { return entry(Mem{Base: c.first, Disp: 2 * i}) }
	kept := make([]reg.VecVirtual, length)
	for i := range kept {
		kept[i] = s.kept(c, place(i))
	}
	s.eachBit(c, fmt.Sprintf("bit%d", length), func(bit reg.Register) {
		var stack []reg.VecVirtual
		for i, mask := range slices.Backward(kept) {
			stack = append(stack, s.vector())
			s.deepen(stack, mask, s.at(bit, place(i), 0))
		}
		for i, slot := range stack {
			s.replace(c, s.at(bit, place(i), 0), slot)
		}
	})
}

// deepen pushes a square on the stack in the kept lanes. The last slot is new, and takes the overflow.
func (s isa) deepen(stack []reg.VecVirtual, kept reg.VecVirtual, square Mem) {
	last := len(stack) - 1
	if last == 0 {
		s.and(stack[0], kept, square)
		return
	}
	s.and(stack[last], kept, stack[last-1])
	s.shift(stack[:last], kept, square)
}

// shift pushes a square on the stack in the kept lanes, and drops the overflow.
func (s isa) shift(stack []reg.VecVirtual, kept reg.VecVirtual, square Mem) {
	for k := len(stack) - 1; k > 0; k-- {
		s.blend(stack[k], kept, stack[k-1])
	}
	s.blend(stack[0], kept, square)
}

// push stacks one bit of each piece, from the back of the corridor to its front.
func (s isa) push(c corridor, bit reg.Register) []reg.VecVirtual {
	stack := make([]reg.VecVirtual, s.slots)
	for k := range stack {
		// A slot that some path leaves unwritten would hold its register for the whole function.
		stack[k] = s.vector()
		if k > shortCorridor {
			stack[k] = s.zero()
		}
	}
	for depth := 1; depth <= s.slots; depth++ {
		s.deepen(stack[:depth], s.load(s.after(c.kept, -depth)), s.at(bit, entry(Mem{Base: c.end, Disp: -2 * depth}), 0))
		stopAt(c, depth, "pop")
	}

	Comment("A longer corridor keeps the bottom of its stack in the workspace.")
	at, mask, bottom, slot, top := GP64(), GP64(), GP64(), GP64(), GP64()
	LEAQ(Mem{Base: c.end, Disp: -2 * (s.slots + 1)}, at)
	LEAQ(s.after(c.kept, -1-s.slots), mask)
	LEAQ(s.after(c.workspace, deepAt), top)
	MOVQ(top, bottom)
	Label("deep")
	kept := s.load(Mem{Base: mask})
	carry := s.vector()
	s.and(carry, kept, stack[s.slots-1])
	MOVQ(top, slot)
	JMP(LabelRef("deep_test"))
	Label("deep_slot")
	old := s.vector()
	s.notAnd(old, kept, Mem{Base: slot})
	s.or(old, old, carry)
	s.and(carry, kept, Mem{Base: slot})
	s.move(Mem{Base: slot}, old)
	ADDQ(Imm(uint64(s.bytes)), slot)
	Label("deep_test")
	CMPQ(slot, bottom)
	JB(LabelRef("deep_slot"))
	s.move(Mem{Base: slot}, carry)
	s.shift(stack, kept, s.at(bit, entry(Mem{Base: at}), 0))
	ADDQ(Imm(uint64(s.bytes)), bottom)
	SUBQ(Imm(uint64(s.bytes)), mask)
	SUBQ(Imm(2), at)
	CMPQ(at, c.first)
	JAE(LabelRef("deep"))

	LEAQ(Mem{Base: c.first, Disp: 2 * s.slots}, at)
	each("deep_pop", at, c.end, func(place reg.Register) {
		s.replace(c, s.at(bit, place, 0), Mem{Base: top})
		ADDQ(Imm(uint64(s.bytes)), top)
	})
	return stack
}

// pop writes the stack into the corridor from its front.
func (s isa) pop(c corridor, bit reg.Register, stack []reg.VecVirtual) {
	Label("pop")
	for k, slot := range stack {
		s.replace(c, s.at(bit, entry(Mem{Base: c.first, Disp: 2 * k}), 0), slot)
		if k+1 < len(stack) {
			stopAt(c, k+1, "popped")
		}
	}
	Label("popped")
}

// stopAt jumps if the corridor, which is not a short one, has so many squares.
func stopAt(c corridor, length int, label string) {
	if length > shortCorridor {
		CMPQ(c.count, Imm(uint64(length)))
		JE(LabelRef(label))
	}
}

// replace stores a slot in the moving lanes of a square, and keeps the others.
func (s isa) replace(c corridor, square Mem, slot Op) {
	v := s.vector()
	s.notAnd(v, c.moving, square)
	s.or(v, v, slot)
	s.move(square, v)
}
