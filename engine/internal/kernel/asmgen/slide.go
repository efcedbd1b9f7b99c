package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A piece moves as far as there are holes ahead of it in its corridor. The slide
// goes in rounds, and round r moves by 2^r squares the pieces for which bit r of
// that count is set. This is "compress" from Hacker's Delight, with a vector for each bit.

const (
	// heldPlaces is how many places of a corridor's squares fit in registers.
	heldPlaces = 9
	// countBits is enough for the holes of a short corridor.
	countBits = 5
)

// The parts of slide's scratch space, in vectors.
const (
	holesAt  = scratchAt                        // for each square, the moving lanes where no piece stays
	countsAt = holesAt + maxCorridor            // for each square, the bits of the count of holes ahead
	listsAt  = countsAt + countBits*maxCorridor // for each length, the address of its first job
	jobsAt   = listsAt + 4
)

// A job is a corridor that has to slide. These are the offsets of its fields.
const (
	jobSquares = 0
	jobLength  = 8
	jobNext    = 16 // in its list
	jobBytes   = 24
)

// A slider is the registers that last through a slide.
type slider struct {
	isa
	workspace reg.Register
	moving    reg.VecVirtual
	bothWays  bool // see slideBothWays
}

// slide first sorts the corridors into a list for each length, and then goes
// through the lists. A branch on each corridor's contents would often be
// mispredicted, and cost as much as the work.
func (s isa) slide() {
	k := slider{isa: s, workspace: s.begin("slide", "lanes *[8]uint64, corridors []uint16, everywhere bool")}
	k.moving = s.load(Mem{Base: Load(Param("lanes"), GP64())})
	k.emptyLists()

	everywhere := Load(Param("everywhere"), GP8())
	TESTB(everywhere, everywhere)
	JZ(LabelRef("cascade"))
	k.listJobs("any", false)
	JMP(LabelRef("listed"))
	Label("cascade")
	k.listJobs("gone", true)
	Label("listed")

	for length := 1; length <= s.shortCorridor; length++ {
		k.eachJob(length, func(squares, _ reg.Register) { k.slideShort(squares, length) })
	}
	k.eachJob(s.shortCorridor+1, k.slideLong)
	s.end()
}

func (k slider) emptyLists() {
	none := k.zero()
	for i := range jobsAt - listsAt {
		k.move(k.after(k.workspace, listsAt+i), none)
	}
}

// listJobs puts a corridor that need not slide in the list for length 0.
func (k slider) listJobs(label string, onlyIfGone bool) {
	next, last := list("corridors")
	job, longest := GP64(), GP64()
	LEAQ(k.after(k.workspace, jobsAt), job)
	MOVQ(U32(k.shortCorridor+1), longest)

	Label(label + "_corridor")
	first, length := nextGroup(next)
	if onlyIfGone {
		length = k.disturbed(first, next)
	}
	older := GP64()
	MOVQ(first, Mem{Base: job, Disp: jobSquares})
	MOVQ(length, Mem{Base: job, Disp: jobLength})
	CMPQ(length, longest)
	CMOVQHI(longest, length)
	MOVQ(k.at(k.workspace, length, listsAt), older)
	MOVQ(older, Mem{Base: job, Disp: jobNext})
	MOVQ(job, k.at(k.workspace, length, listsAt))
	ADDQ(Imm(jobBytes), job)
	CMPQ(next, last)
	JB(LabelRef(label + "_corridor"))
}

// disturbed returns 0 for a corridor where nothing is gone. Otherwise it returns its
// length, less the squares at its back that are empty in every moving lane.
func (k slider) disturbed(first, next reg.Register) reg.Register {
	at, end := GP64(), GP64()
	MOVQ(first, at)
	MOVQ(first, end)
	gone := k.zero()
	Label("square")
	place := entry(Mem{Base: at})
	ADDQ(Imm(2), at)
	k.or(gone, gone, k.at(k.workspace, place, goneAt))
	k.test(k.moving, k.at(k.workspace, place, 0))
	CMOVQNE(at, end)
	CMPQ(at, next)
	JB(LabelRef("square"))
	k.test(k.moving, gone)
	CMOVQEQ(first, end)
	SUBQ(first, end)
	SHRQ(Imm(1), end)
	return end
}

// eachJob emits a loop over one of the lists.
func (k slider) eachJob(list int, body func(squares, job reg.Register)) {
	loop, done := fmt.Sprint("job", list), fmt.Sprint("done", list)
	job, squares := GP64(), GP64()
	MOVQ(k.after(k.workspace, listsAt).Offset(8*list), job)
	TESTQ(job, job)
	JZ(LabelRef(done))
	Label(loop)
	MOVQ(Mem{Base: job, Disp: jobSquares}, squares)
	body(squares, job)
	MOVQ(Mem{Base: job, Disp: jobNext}, job)
	TESTQ(job, job)
	JNZ(LabelRef(loop))
	Label(done)
}

// holes returns the moving lanes where a square is empty or its gem is gone.
func (k slider) holes(place reg.Register) reg.VecVirtual {
	holes := k.load(k.at(k.workspace, place, goneAt))
	k.notAnd(holes, holes, k.at(k.workspace, place, 0))
	k.notAnd(holes, holes, k.moving)
	return holes
}

// slideShort counts the holes, and then takes the two bits of the colours one after another.
//
// In each round a square takes the one 2^r behind it wherever the count there has
// bit r, even if that is a hole or a stale copy. No piece that stays is lost so: the
// squares between are too few to raise its count to that bit. Behind the corridor
// are blank pieces, which slide in and cover the stale copies.
func (k slider) slideShort(squares reg.Register, length int) {
	var held []reg.Register
	for i := range min(length, heldPlaces) {
		held = append(held, entry(Mem{Base: squares, Disp: 2 * i}))
	}
	place := func(i int) reg.Register {
		if i < len(held) {
			return held[i]
		}
		return entry(Mem{Base: squares, Disp: 2 * i})
	}
	notTotal := k.countHoles(length, place)
	rounds := len(notTotal)
	k.occupy(length, place, notTotal)

	label := fmt.Sprint("bit", length)
	bit := GP64() // the workspace's address, moved along to one bit of the squares
	LEAQ(k.after(k.workspace, 2), bit)
	Label(label)
	row := make([]reg.VecVirtual, length)
	for i := range row {
		row[i] = k.load(k.at(bit, place(i), 0))
	}
	k.mirror(row)
	for round := range rounds {
		for i, square := range row {
			if behind := i + 1<<round; behind < length {
				k.blend(square, k.count(round, behind), row[behind])
			} else {
				k.and(square, square, k.count(round, length))
			}
		}
	}
	k.mirror(row)
	for i, square := range row {
		k.move(k.at(bit, place(i), 0), square)
	}
	SUBQ(Imm(uint64(k.bytes)), bit)
	CMPQ(bit, k.workspace)
	JA(LabelRef(label))
}

// count addresses one bit of the count of holes ahead of a square, which is not the first.
func (k slider) count(bit, square int) Mem {
	return k.after(k.workspace, countsAt+(square-1)*countBits+bit)
}

// countHoles stores the counts. That of the blanks behind the corridor, which is the
// total and which it returns, is inverted, so that one AND brings them in.
func (k slider) countHoles(length int, place func(int) reg.Register) []reg.VecVirtual {
	var count []reg.VecVirtual
	for ahead := 1; ahead <= length; ahead++ {
		var carry reg.VecVirtual
		if k.bothWays {
			carry = k.mirroredHoles(place(ahead-1), place(length-ahead))
		} else {
			carry = k.holes(place(ahead - 1))
		}
		for i, bit := range count {
			k.xor(bit, bit, carry)
			if 2<<i <= ahead {
				k.notAnd(carry, bit, carry)
			}
		}
		if ahead == 1<<len(count) {
			count = append(count, carry)
		}
		for i, bit := range count {
			if ahead == length {
				k.not(bit)
			}
			k.move(k.count(i, ahead), bit)
		}
	}
	return count
}

// occupy sets which squares hold a piece after the slide, given the inverted bits of the number of holes.
// The square that is n from the back does if there are fewer than n holes.
func (k slider) occupy(length int, place func(int) reg.Register, notTotal []reg.VecVirtual) {
	// compare builds each n from its lowest bit up, so numbers that end alike share the work. fewer
	// is the lanes where the total's bits so far make a number less than n, or nil if there can be none.
	var compare func(bit, n int, fewer reg.VecVirtual)
	compare = func(bit, n int, fewer reg.VecVirtual) {
		switch {
		case n > length:
		case bit < len(notTotal) && fewer == nil:
			compare(bit+1, n, nil)
			compare(bit+1, n+1<<bit, notTotal[bit])
		case bit < len(notTotal):
			unset, set := k.vector(), k.vector()
			k.and(unset, fewer, notTotal[bit])
			compare(bit+1, n, unset)
			if n+1<<bit <= length {
				k.or(set, fewer, notTotal[bit])
				compare(bit+1, n+1<<bit, set)
			}
		case n > 0 && k.bothWays:
			k.occupyOneWay(place(length-n), fewer, forwardAt, backwardAt)
			k.occupyOneWay(place(n-1), fewer, backwardAt, forwardAt)
		case n > 0:
			square := k.at(k.workspace, place(length-n), 0)
			occupied := k.vector()
			k.or(occupied, k.moving, square)
			k.and(occupied, occupied, fewer)
			k.move(square, occupied)
		}
	}
	compare(0, 0, nil)
}

// slideLong makes its rounds in memory, and moves only pieces. Each keeps every second hole for the next.
func (k slider) slideLong(squares, job reg.Register) {
	end, holes := GP64(), GP64()
	MOVQ(Mem{Base: job, Disp: jobLength}, end)
	LEAQ(Mem{Base: squares, Index: end, Scale: 2}, end)
	LEAQ(k.after(k.workspace, holesAt), holes)
	each("long_holes", squares, end, func(place reg.Register) {
		own := k.holes(place)
		k.move(Mem{Base: holes}, own)
		for bit := range 3 {
			square := k.vector()
			k.notAnd(square, own, k.at(k.workspace, place, bit))
			k.move(k.at(k.workspace, place, bit), square)
		}
		ADDQ(Imm(uint64(k.bytes)), holes)
	})

	step, first, ahead := GP64(), GP64(), GP64()
	MOVQ(U32(1), step)
	LEAQ(Mem{Base: squares, Disp: 2}, first)
	Label("long_round")
	IMUL3Q(Imm(uint64(k.bytes)), step, holes)
	LEAQ(Mem{Base: k.workspace, Index: holes, Scale: 1, Disp: (holesAt - 1) * k.bytes}, holes)
	odd := k.load(Mem{Base: holes})
	MOVQ(squares, ahead)
	each("long_square", first, end, func(place reg.Register) {
		ADDQ(Imm(uint64(k.bytes)), holes)
		even := k.load(Mem{Base: holes})
		k.xor(odd, odd, even)
		k.notAnd(even, odd, even)
		k.move(Mem{Base: holes}, even)
		to := entry(Mem{Base: ahead})
		for bit := range 3 {
			staying, leaving := k.load(k.at(k.workspace, place, bit)), k.vector()
			k.and(leaving, staying, odd)
			k.xor(staying, staying, leaving)
			k.move(k.at(k.workspace, place, bit), staying)
			k.or(leaving, leaving, k.at(k.workspace, to, bit))
			k.move(k.at(k.workspace, to, bit), leaving)
		}
		ADDQ(Imm(2), ahead)
	})
	ADDQ(step, step)
	LEAQ(Mem{Base: squares, Index: step, Scale: 2}, first)
	CMPQ(first, end)
	JB(LabelRef("long_round"))
}
