package kernel

// A SmallState is a position of at most 8 × 8 squares: those that hold a piece, and
// the two bits of the gems' colours. Each word has a byte for each row, and the
// top left square in its lowest bit.
type SmallState struct{ Pieces, Low, High uint64 }

// SmallMoves is what each of the four moves makes of a state. The assembly generator has a copy.
type SmallMoves struct {
	Pieces, Low, High [4]uint64
	Vanished          uint64 // bit m is set if gems vanished in move m
}

// SmallBatch is how many small states go to a kernel at once.
const SmallBatch = 16

// These keep a shift along the rows from wrapping into the next one.
const (
	NotFirstColumn = 0xfefefefefefefefe
	NotLastColumn  = 0x7f7f7f7f7f7f7f7f
)
