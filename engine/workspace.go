package engine

// A workspace is the memory of a kernel. It holds a bundle's states, one to a lane.
//
// A stored state gives each square three bits (occupied, and the two bits of a
// gem's colour), 21 squares to a 64-bit word. A bundle is loaded word by word,
// so that row w of the workspace holds word w of every lane:
//
//	row w:  | lane 0 | lane 1 | lane 2 | ...            64 bits each
//
// Transposing the row turns it into 64 vectors, where vector b holds bit b of
// every lane:
//
//	row w:  | square 0: occupied, low, high | square 1: ...    1 bit a lane
//
// In that form one AND or XOR works on every lane at once, and the walls cost
// nothing, since they only decide which squares a kernel is told to visit.
//
// Places in a workspace are uint16 indexes, which need no bounds check.
type workspace = [1 << 16]uint64

// A vector has a bit for each lane. A kernel uses its first few words: lane l
// is bit l/width of word l%width.
type vector = [maxWidth]uint64

const (
	maxWidth = 8
	maxLanes = 64 * maxWidth

	squareBits     = 3
	squaresPerWord = 21
	maxSquares     = (MaxShortSide - 2) * (MaxLongSide - 2)
	maxWords       = (maxSquares + squaresPerWord - 1) / squaresPerWord
	maxCorridor    = MaxLongSide - 2
)

// The parts of a workspace, in vectors from its start. The assembly generator has a copy.
const (
	// wallAt is a square that is always empty, and stands in for every wall.
	wallAt = 0
	// rowsAt is the first row. A spare vector after each keeps the words of one
	// lane out of the same cache set.
	rowsAt    = 4
	rowStride = 65
	// goneAt is added to a square's place to find the lanes where it vanishes.
	// All of these are zero between moves.
	goneAt = 1632
	// hashesAt is one more row, for the hash of each lane.
	hashesAt = 2 * goneAt
	// scratchAt is the rest. There loneGems keeps its tallies, with tallyStride vectors a group.
	scratchAt   = hashesAt + 64
	talliesAt   = scratchAt
	tallyStride = 6
)

// The rows end before goneAt, and the tallies of a chequered board fit.
const (
	_ = uint(goneAt - (rowsAt + maxWords*rowStride))
	_ = uint16((talliesAt + maxSquares/2*tallyStride) * maxWidth)
)
