package engine

// An opening is the first few moves of the alphabetically first path to a state,
// two bits each. Among the states of one layer, openings compare as those moves do.
//
// A search for the board's own answer wants only the first shortest solution. Once
// it knows some solution, a state with a later opening matters only if it leads
// to a shorter one, and so is searched a move less deep.
type opening = uint16

const (
	openingMoves = 6
	lastOpening  = 1<<(2*openingMoves) - 1
)

// An order says which states to take first, near the end of a large search.
type order struct {
	openings arena[opening] // of each state
	burdens  arena[uint16]  // of each state of the last whole layer
	sorted   arena[uint32]  // the numbers of those states
}

// findOpenings gives an opening to each state of the whole layers. A search for all
// the orientations needs every solution, so there all states have the same one. It
// reports false if the budget cannot pay.
func (o *order) findOpenings(budget *account, p paths, orientations int) bool {
	states := p.layers[len(p.layers)-1].state
	if !o.openings.reserve(budget, states) {
		return false
	}
	openings := o.openings.items[:states]
	if orientations > 1 {
		clear(openings)
		return true
	}
	openings[0] = 0
	for depth := 1; depth < len(p.layers)-1; depth++ {
		shift := 2 * oneIf(depth <= openingMoves)
		after := func(step link) opening { return openings[step.state()]<<shift | opening(step.move()&(1<<shift-1)) }
		this, next := p.layers[depth], p.layers[depth+1]
		for state := this.state; state < next.state; state++ {
			openings[state] = after(p.parent[state])
		}
		for _, e := range p.extra[this.extra:next.extra] {
			openings[e.to] = min(openings[e.to], after(e.from))
		}
	}
	return true
}

// reserve makes room to sort so many states. It reports false if the budget cannot pay.
func (o *order) reserve(budget *account, n int) bool {
	return o.burdens.reserve(budget, n) && o.sorted.reserve(budget, n)
}

// byOpening lists the states from first up to end. The list lasts until the next is made.
func (o *order) byOpening(first, end int) []uint32 { return o.sort(first, o.openings.items[first:end]) }

// byBurden is like byOpening, with the least burden first.
func (o *order) byBurden(g *graph, first, end int) []uint32 {
	burdens := o.burdens.items[:end-first]
	for i := range burdens {
		burdens[i] = burden(g.states.items[(first+i)*g.words:][:g.words])
	}
	return o.sort(first, burdens)
}

// sort is a counting sort of consecutive states, by keys that are no more than lastOpening.
func (o *order) sort(first int, keys []uint16) []uint32 {
	var next [lastOpening + 2]uint32 // the place of the next state with each key
	for _, key := range keys {
		next[key+1]++
	}
	place := uint32(0)
	for key, n := range &next {
		place += n
		next[key] = place
	}
	sorted := o.sorted.items[:len(keys)]
	for i, key := range keys {
		sorted[next[key]] = uint32(first + i)
		next[key]++
	}
	return sorted
}

func (o *order) release(budget *account) {
	o.openings.release(budget)
	o.burdens.release(budget)
	o.sorted.release(budget)
}
