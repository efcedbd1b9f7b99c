package engine

// arrivals are the lanes of a bundle on their way into the graph.
type arrivals struct {
	lanes  [maxLanes]uint16
	toTry  [maxLanes]moveSet
	hashes [maxLanes]uint32

	// These list arrivals by their places above.
	fresh   [maxLanes]uint16 // the new states, in the order of their numbers
	crowded [maxLanes]uint16 // those whose home slots were taken

	freshLanes [maxLanes]uint16
}

// insert adds the states in some lanes of a bundle to the layer that starts
// with state number layer. Room for them must be reserved.
func (g *graph) insert(b *bundle, lanes *vector, layer int) {
	a := &g.arrivals
	b.unload()
	hashes := b.hashes()
	n := b.list(lanes, &a.lanes, &a.toTry)
	for i, lane := range a.lanes[:n] {
		a.hashes[i] = hash32(hashes[lane])
	}
	fresh := g.takeHomeSlots(n)
	fresh = g.probe(b, a.crowded[:n-fresh], fresh, layer)

	parent := g.parent.items[g.count:][:fresh]
	toTry := g.toTry.items[g.count:][:fresh]
	stored := g.hashes.items[g.count:][:fresh]
	links := b.links
	for k, i := range a.fresh[:fresh] {
		lane := a.lanes[i%maxLanes]
		a.freshLanes[k] = lane
		parent[k] = links[lane]
		toTry[k] = a.toTry[i%maxLanes]
		stored[k] = a.hashes[i%maxLanes]
	}
	b.store(g.states.items[g.count*g.words:], a.freshLanes[:fresh])
	g.count += fresh
}

// takeHomeSlots enters in the table each of n arrivals whose home slot is empty,
// which shows that it is new, and returns how many those are. Nothing branches on
// a slot, so nothing is mispredicted and the cache misses overlap.
func (g *graph) takeHomeSlots(n int) (fresh int) {
	a := &g.arrivals
	table := g.table.items
	size := uint(g.tableBits) & 31
	number := uint32(g.count + 1)
	for i, hash := range a.hashes[:n] {
		turned := uint64(hash) << size
		slot := &table[turned>>32]
		empty := oneIf(*slot == 0)
		*slot |= (uint32(turned) + number + uint32(fresh)) & -uint32(empty)
		a.fresh[uint(fresh)%maxLanes] = uint16(i)
		a.crowded[uint(i-fresh)%maxLanes] = uint16(i)
		fresh += empty
	}
	return fresh
}

// probe finds each of some arrivals in the table, or enters it. It returns the new number of fresh states.
func (g *graph) probe(b *bundle, some []uint16, fresh, layer int) int {
	a := &g.arrivals
	table := g.table.items[:1<<g.tableBits]
	size := uint(g.tableBits) & 31
	for _, i := range some {
		turned := uint64(a.hashes[i%maxLanes]) << size
		for slot := int(turned >> 32); ; slot = (slot + 1) & (len(table) - 1) {
			entry := table[slot]
			if entry == 0 {
				table[slot] = uint32(turned) + uint32(g.count+fresh+1)
				a.fresh[uint(fresh)%maxLanes] = i
				fresh++
				break
			}
			// The other bits cancel out only if the rest of the hash is equal.
			state := int(entry^uint32(turned)) - 1
			if uint(state) < uint(len(table)-1) && g.merge(b, i%maxLanes, state, layer) {
				break
			}
		}
	}
	return fresh
}

// merge compares every bit of an arrival with a state, since a matching hash is never
// enough. If they are equal it reports true, and records the edge if it leads into the layer.
func (g *graph) merge(b *bundle, i uint16, state, layer int) bool {
	a := &g.arrivals
	lane := a.lanes[i]
	rows := uint16(rowsAt * b.kernel.width)
	stride := uint16(rowStride * b.kernel.width)
	at := rows + lane
	differ := uint64(0)
	var toTry *moveSet
	if state < g.count {
		for _, word := range g.states.items[state*g.words:][:g.words] {
			differ |= word ^ b.workspace[at]
			at += stride
		}
		toTry = &g.toTry.items[state]
	} else {
		// The state came in this bundle, and is still in its lane.
		twin := a.fresh[state-g.count]
		other := rows + a.lanes[twin]
		for range g.words {
			differ |= b.workspace[other] ^ b.workspace[at]
			at += stride
			other += stride
		}
		toTry = &a.toTry[twin]
	}
	if differ == 0 && state >= layer {
		// A move that any edge into the state rules out need not be tried.
		*toTry &= a.toTry[i]
		g.extra.items[g.extraCount] = edge{from: b.links[lane], to: uint32(state)}
		g.extraCount++
	}
	return differ == 0
}
