package engine

import "math/bits"

// A graph holds the states found so far, numbered in order of discovery, and
// every edge from one layer to the next. Nothing in it is a pointer, and its
// memory is reused from board to board.
type graph struct {
	words      int // to a state
	count      int
	states     arena[uint64]
	parent     arena[link]    // the edge that found each state
	toTry      arena[moveSet] // the moves to try from each state
	extra      arena[edge]    // the other edges into states, in order of layer
	extraCount int            // how many of those there are

	// table is an open-addressed set of the states. An entry is 32 bits of
	// hash, whose top bits are its home slot, and then the state's number plus
	// one. spare is the last table, whose memory the next growth reuses.
	table, spare arena[uint64]
	tableBits    int

	arrivals   arrivals         // scratch for insert
	fresh      [maxLanes]uint16 // the lane of each state that insert has yet to copy
	prefetched uint64           // keeps the compiler from dropping loads that only warm the cache
}

// arrivals are the lanes on their way into the graph.
type arrivals struct {
	lanes  [maxLanes]uint16
	toTry  [maxLanes]moveSet
	hashes [maxLanes]uint32
}

// An edge leads from a state by a move to a state of the next layer.
type edge struct {
	from link
	to   uint32
}

const (
	firstTableBits = 8
	// Up to here the table grows fourfold, since rehashing costs more than the memory saved.
	smallTableBits = 16
)

// reset leaves only state 0, the start.
func (g *graph) reset(budget *Budget, start []uint64) error {
	g.words = len(start)
	g.count = 0
	g.extraCount = 0
	g.tableBits = 0
	if err := g.reserve(budget, 1); err != nil {
		return err
	}
	copy(g.states.items, start)
	g.toTry.items[0] = everyMove
	g.count = 1
	hash := hash32(hashState(start))
	g.table.items[hash>>(32-g.tableBits)] = uint64(hash)<<32 | 1
	return nil
}

// reserve makes room for n more states and edges.
func (g *graph) reserve(budget *Budget, n int) error {
	total := g.count + n
	if total > maxStates {
		return ErrMemory
	}
	reserved := g.states.reserve(budget, total*g.words) &&
		g.parent.reserve(budget, total) &&
		g.toTry.reserve(budget, total) &&
		g.extra.reserve(budget, g.extraCount+n)
	if !reserved {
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
		// Home slots keep their order, so this reads and writes nearly in sequence.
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
	g.table, g.spare = g.spare, g.table
	g.tableBits = size
	return nil
}

// insert adds the states in some lanes of a bundle to the layer that starts
// with state number layer. Room for them must be reserved.
func (g *graph) insert(b *bundle, lanes *vector, layer int) {
	a := &g.arrivals
	n := g.listArrivals(b, lanes)
	var (
		table  = g.table.items[:1<<g.tableBits]
		shift  = uint(32-g.tableBits) & 31
		parent = g.parent.items
		toTry  = g.toTry.items
		first  = g.count
		count  = g.count
	)
	for i, hash := range a.hashes[:n] {
		lane := a.lanes[i]
		for slot := int(hash >> shift); ; slot = (slot + 1) & (len(table) - 1) {
			entry := table[slot]
			if entry == 0 {
				parent[count] = b.links[lane]
				toTry[count] = a.toTry[i]
				g.fresh[uint(count-first)%maxLanes] = lane
				count++
				table[slot] = uint64(hash)<<32 | uint64(count)
				break
			}
			state := int(uint32(entry)) - 1
			if uint32(entry>>32) == hash && g.equal(b, int(lane), state) {
				if state >= layer {
					// A move that any edge into the state rules out need not be tried.
					toTry[state] &= a.toTry[i]
					g.extra.items[g.extraCount] = edge{from: b.links[lane], to: uint32(state)}
					g.extraCount++
				}
				break
			}
		}
	}
	b.store(g.states.items[first*g.words:], g.fresh[:count-first])
	g.count = count
}

// listArrivals lists the lanes, and reads the home slot of each to bring it into the
// cache. These loads do not wait for one another, so their misses overlap.
func (g *graph) listArrivals(b *bundle, lanes *vector) int {
	a := &g.arrivals
	b.unload()
	hashes := b.hashes()
	n := b.list(lanes, &a.lanes, a.toTry[:])
	table := g.table.items
	shift := uint(32-g.tableBits) & 31
	prefetched := uint64(0)
	for i, lane := range a.lanes[:n] {
		hash := hash32(hashes[lane])
		a.hashes[i] = hash
		prefetched += table[hash>>shift]
	}
	g.prefetched = prefetched
	return n
}

// equal compares every bit of a lane with a state. A matching hash is never enough.
func (g *graph) equal(b *bundle, lane, state int) bool {
	width := b.kernel.width
	rows := uint16(rowsAt * width)
	stride := uint16(rowStride * width)
	at := rows + uint16(lane)
	differ := uint64(0)
	if state < g.count {
		for _, word := range g.states.items[state*g.words:][:g.words] {
			differ |= word ^ b.workspace[at]
			at += stride
		}
		return differ == 0
	}
	// The state came in this bundle, and is still in its lane.
	other := rows + g.fresh[state-g.count]
	for range g.words {
		differ |= b.workspace[other] ^ b.workspace[at]
		at += stride
		other += stride
	}
	return differ == 0
}

// hashState is the kernels' hash, of a single state.
func hashState(state []uint64) (hash uint64) {
	for w, word := range state {
		word += hashKeys[w]
		hash += (word >> 32) * (word & 0xffffffff)
	}
	return hash
}

// hash32 mixes a hash down to 32 bits.
func hash32(hash uint64) uint32 { return uint32((hash ^ hash>>29) * 0xd6e8feb86659fd93 >> 32) }

func (g *graph) bytes() int {
	return g.states.bytes() + g.parent.bytes() + g.toTry.bytes() + g.extra.bytes() + g.table.bytes() + g.spare.bytes()
}

func (g *graph) release(budget *Budget) {
	g.states.release(budget)
	g.parent.release(budget)
	g.toTry.release(budget)
	g.extra.release(budget)
	g.table.release(budget)
	g.spare.release(budget)
}
