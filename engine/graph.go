package engine

import "math/bits"

// A graph holds the states found so far, numbered in order of discovery, and
// every edge from one layer to the next. Nothing in it is a pointer, and its
// memory is reused from board to board.
type graph struct {
	words  int // to a state
	count  int
	states arena[uint64]
	parent arena[link] // the edge that found each state
	plans  arena[plan] // the moves to try from each state
	extra  arena[edge] // the other edges into states, in order of layer
	extras int

	// table is an open-addressed set of the states. An entry is 32 bits of
	// hash, whose top bits are its home, and then the state's number plus one.
	table, spare arena[uint64]
	tableBits    int

	arrivals [maxLanes]arrival // scratch for insert
	fresh    [maxLanes]uint16  // the lane of each state that insert has yet to copy
	touched  uint64            // keeps the compiler from dropping loads that only warm the cache
}

// An edge leads from a state by a move to a state of the next layer.
type edge struct {
	from link
	to   uint32
}

// An arrival is a lane on its way into the graph.
type arrival struct {
	hash uint32
	lane uint16
	plan plan
}

const (
	firstTableBits = 8
	// Up to here the table grows fourfold, since growing costs more than the room.
	smallTableBits = 16
)

// reset leaves only state 0, the start.
func (g *graph) reset(budget *Budget, start []uint64) error {
	g.words, g.count, g.extras, g.tableBits = len(start), 0, 0, 0
	if err := g.reserve(budget, 1); err != nil {
		return err
	}
	copy(g.states.items, start)
	g.plans.items[0], g.count = everyMove, 1
	hash := shorten(hashState(start))
	g.table.items[hash>>(32-g.tableBits)] = uint64(hash)<<32 | 1
	return nil
}

// reserve makes room for n more states and edges.
func (g *graph) reserve(budget *Budget, n int) error {
	total := g.count + n
	if total > maxStates || !g.states.reserve(budget, total*g.words) || !g.parent.reserve(budget, total) ||
		!g.plans.reserve(budget, total) || !g.extra.reserve(budget, g.extras+n) {
		return ErrMemory
	}
	if 2*total <= 1<<g.tableBits {
		return nil
	}
	size := max(bits.Len(uint(2*total-1)), firstTableBits)
	if g.tableBits < smallTableBits {
		size = max(size, g.tableBits+2)
	}
	return g.growTable(budget, size)
}

func (g *graph) growTable(budget *Budget, size int) error {
	if !g.spare.reserve(budget, 1<<size) {
		return ErrMemory
	}
	table := g.spare.items[:1<<size]
	clear(table)
	if g.tableBits > 0 {
		// Homes keep their order, so this reads and writes nearly in sequence.
		for _, entry := range g.table.items[:1<<g.tableBits] {
			if entry == 0 {
				continue
			}
			slot := int(entry >> (64 - size))
			for table[slot] != 0 {
				slot = (slot + 1) & (len(table) - 1)
			}
			table[slot] = entry
		}
	}
	g.table, g.spare, g.tableBits = g.spare, g.table, size
	return nil
}

// insert adds the states in some lanes of a batch to the layer that starts
// with state number layer. Room for them must be reserved.
func (g *graph) insert(b *batch, lanes *vector, layer int) {
	arrivals := g.announce(b, lanes)
	var (
		table, shift  = g.table.items[:1<<g.tableBits], uint(32-g.tableBits) & 31
		parent, plans = g.parent.items, g.plans.items
		first, count  = g.count, g.count
	)
	for _, a := range arrivals {
		for slot := int(a.hash >> shift); ; slot = (slot + 1) & (len(table) - 1) {
			entry := table[slot]
			if entry == 0 {
				parent[count], plans[count], g.fresh[(count-first)%maxLanes] = b.links[a.lane], a.plan, a.lane
				count++
				table[slot] = uint64(a.hash)<<32 | uint64(count)
				break
			}
			if state := int(uint32(entry)) - 1; uint32(entry>>32) == a.hash && g.equal(b, int(a.lane), state) {
				if state >= layer {
					// Each edge rules some moves out for good, so their reasons add up.
					plans[state] &= a.plan
					g.extra.items[g.extras] = edge{from: b.links[a.lane], to: uint32(state)}
					g.extras++
				}
				break
			}
		}
	}
	for w := range g.words {
		scatter(g.states.items[first*g.words+w:], b.row(w), g.fresh[:count-first], g.words)
	}
	g.count = count
}

// announce lists the lanes, and touches the home of each in the table. These
// loads do not wait for one another, so their cache misses overlap.
func (g *graph) announce(b *batch, lanes *vector) []arrival {
	hashes, n := b.unload(), 0
	for w := range b.kernel.width {
		vanished, horizontally, vertically := b.vanished[w], b.stranded[horizontal][w], b.stranded[vertical][w]
		for some := lanes[w]; some != 0; some &= some - 1 {
			bit, lane := bits.TrailingZeros64(some)&63, b.lane(w, some)
			facts := uint64(b.links[lane].move()) | vanished>>bit&1<<2 | horizontally>>bit&1<<3 | vertically>>bit&1<<4
			g.arrivals[n%maxLanes] = arrival{hash: shorten(hashes[lane]), lane: uint16(lane), plan: planFor[facts]}
			n++
		}
	}
	if g.tableBits > 12 {
		table, shift, touched := g.table.items, uint(32-g.tableBits)&31, uint64(0)
		for _, a := range g.arrivals[:n] {
			touched += table[a.hash>>shift]
		}
		g.touched = touched
	}
	return g.arrivals[:n]
}

// equal compares every bit of a lane with a state. A matching hash is never enough.
func (g *graph) equal(b *batch, lane, state int) bool {
	width := b.kernel.width
	rows, stride := uint16(rowsAt*width), uint16(rowStride*width)
	at, differ := rows+uint16(lane), uint64(0)
	if state < g.count {
		for _, word := range g.states.items[state*g.words:][:g.words] {
			differ |= word ^ b.sheet[at]
			at += stride
		}
		return differ == 0
	}
	// The state came in this batch, and is still in its lane.
	other := rows + g.fresh[state-g.count]
	for range g.words {
		differ |= b.sheet[other] ^ b.sheet[at]
		at, other = at+stride, other+stride
	}
	return differ == 0
}

func scatter(states, row []uint64, lanes []uint16, words int) {
	for i, lane := range lanes {
		states[i*words] = row[lane]
	}
}

// hashState is the kernels' hash, of a single state.
func hashState(state []uint64) (hash uint64) {
	for w, word := range state {
		word += hashKeys[w]
		hash += (word >> 32) * (word & 0xffffffff)
	}
	return hash
}

// shorten mixes a hash down to 32 bits.
func shorten(hash uint64) uint32 { return uint32((hash ^ hash>>29) * 0xd6e8feb86659fd93 >> 32) }

func (g *graph) bytes() int {
	return g.states.bytes() + g.parent.bytes() + g.plans.bytes() + g.extra.bytes() + g.table.bytes() + g.spare.bytes()
}

func (g *graph) release(budget *Budget) {
	g.states.release(budget)
	g.parent.release(budget)
	g.plans.release(budget)
	g.extra.release(budget)
	g.table.release(budget)
	g.spare.release(budget)
}
