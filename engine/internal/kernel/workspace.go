package kernel

import "github.com/fangems/fangems/engine/internal/puzzle"

// A Workspace is the memory of a kernel. It holds a bundle's states, one to a lane.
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
type Workspace = [1 << 16]uint64

// A Vector has a bit for each lane. A kernel uses its first few words: lane l
// is bit l/width of word l%width.
type Vector = [MaxWidth]uint64

// The sizes of vectors and states.
const (
	MaxWidth = 8
	MaxLanes = 64 * MaxWidth

	SquareBits     = 3
	SquaresPerWord = 21
	MaxWords       = (puzzle.MaxSquares + SquaresPerWord - 1) / SquaresPerWord
)

// The parts of a workspace, in vectors from its start. The assembly generator has a copy.
const (
	// WallAt is a square that is always empty, and stands in for every wall.
	WallAt = 0
	// RowsAt is the first row. A spare vector after each keeps the words of one
	// lane out of the same cache set.
	RowsAt    = 4
	RowStride = 65
	// goneAt is added to a square's place to find the lanes where it vanishes.
	// All of these are zero between moves.
	goneAt = 1632
	// HashesAt is one more row, for the hash of each lane.
	HashesAt = 2 * goneAt
	// scratchAt is the rest. There loneGems keeps its tallies, with TallyStride vectors a group.
	scratchAt   = HashesAt + 64
	TalliesAt   = scratchAt
	TallyStride = 6
)

// The rows end before goneAt, and the tallies of a chequered board fit.
const (
	_ = uint(goneAt - (RowsAt + MaxWords*RowStride))
	_ = uint16((TalliesAt + puzzle.MaxSquares/2*TallyStride) * MaxWidth)
)
