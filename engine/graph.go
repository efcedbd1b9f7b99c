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

	arrivals   [maxLanes]arrival // scratch for insert
	fresh      [maxLanes]uint16  // the lane of each state that insert has yet to copy
	prefetched uint64            // keeps the compiler from dropping loads that only warm the cache
}

// An edge leads from a state by a move to a state of the next layer.
type edge struct {
	from link
	to   uint32
}

// An arrival is a lane on its way into the graph.
type arrival struct {
	hash  uint32
	lane  uint16
	toTry moveSet
}

const (
	firstTableBits = 8
	// Up to here the table grows fourfold, since rehashing costs more than the memory saved.
	smallTableBits = 16
	// Up to here the table stays in the processor's cache.
	cachedTableBits = 12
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
	arrivals := g.listArrivals(b, lanes)
	var (
		table  = g.table.items[:1<<g.tableBits]
		shift  = uint(32-g.tableBits) & 31
		parent = g.parent.items
		toTry  = g.toTry.items
		first  = g.count
		count  = g.count
	)
	for _, a := range arrivals {
		for slot := int(a.hash >> shift); ; slot = (slot + 1) & (len(table) - 1) {
			entry := table[slot]
			if entry == 0 {
				parent[count] = b.links[a.lane]
				toTry[count] = a.toTry
				g.fresh[(count-first)%maxLanes] = a.lane
				count++
				table[slot] = uint64(a.hash)<<32 | uint64(count)
				break
			}
			state := int(uint32(entry)) - 1
			if uint32(entry>>32) == a.hash && g.equal(b, int(a.lane), state) {
				if state >= layer {
					// A move that any edge into the state rules out need not be tried.
					toTry[state] &= a.toTry
					g.extra.items[g.extraCount] = edge{from: b.links[a.lane], to: uint32(state)}
					g.extraCount++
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

// listArrivals lists the lanes, and reads the home slot of each to bring it into the
// cache. These loads do not wait for one another, so their misses overlap.
func (g *graph) listArrivals(b *bundle, lanes *vector) []arrival {
	hashes := b.unload()
	n := 0
	for w := range b.kernel.width {
		vanished := b.vanished[w]
		horizontally, vertically := b.stranded[horizontal][w], b.stranded[vertical][w]
		for some := lanes[w]; some != 0; some &= some - 1 {
			bit := bits.TrailingZeros64(some) & 63
			lane := b.lane(w, some)
			facts := uint64(b.links[lane].move()) | vanished>>bit&1<<2 | horizontally>>bit&1<<3 | vertically>>bit&1<<4
			g.arrivals[n%maxLanes] = arrival{hash: hash32(hashes[lane]), lane: uint16(lane), toTry: movesToTry[facts]}
			n++
		}
	}
	if g.tableBits > cachedTableBits {
		table := g.table.items
		shift := uint(32-g.tableBits) & 31
		prefetched := uint64(0)
		for _, a := range g.arrivals[:n] {
			prefetched += table[a.hash>>shift]
		}
		g.prefetched = prefetched
	}
	return g.arrivals[:n]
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

// scatter copies some lanes of a row into one word of consecutive states.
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
