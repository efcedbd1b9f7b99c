package engine

// A smallBoard has at most 8 × 8 squares inside its border. Any set of them is
// one word, with a byte for each row and the top left square in the lowest bit.
type smallBoard struct {
	floor uint64   // the squares that some gem can reach
	rooms []uint64 // the same, room by room
	start smallState
}

// A smallState is the squares that hold a piece, and the two bits of the gems' colours.
type smallState struct{ pieces, low, high uint64 }

// smallMoves is what each of the four moves makes of a state. The assembly generator has a copy.
type smallMoves struct {
	pieces, low, high [4]uint64
	vanished          uint64 // bit m is set if gems vanished in move m
}

const (
	smallSide = 8

	notFirstColumn = 0xfefefefefefefefe
	notLastColumn  = 0x7f7f7f7f7f7f7f7f
)

// smallSquares has a byte for each of floor, pieces, low and high.
var smallSquares = [256]uint32{Floor: 0x00000001, Flyer: 0x00000101, '1': 0x00010101, '2': 0x01000101, '3': 0x01010101}

func (b Board) isSmall() bool { return b.width <= smallSide+2 && len(b.cells) <= (smallSide+2)*b.width }

// reset reads a board that is small.
func (s *smallBoard) reset(b Board) {
	var floor, pieces, low, high uint64
	for row := b.Height() - 2; row > 0; row-- {
		cells := b.cells[row*b.width+1:][:b.width-2]
		var sets uint32
		for column := len(cells) - 1; column >= 0; column-- {
			sets = sets<<1 | smallSquares[cells[column]]
		}
		floor = floor<<8 | uint64(sets&0xff)
		pieces = pieces<<8 | uint64(sets>>8&0xff)
		low = low<<8 | uint64(sets>>16&0xff)
		high = high<<8 | uint64(sets>>24)
	}

	s.floor = 0
	s.rooms = s.rooms[:0]
	for gems := low | high; gems != 0; gems &^= s.floor {
		room := flood(gems&-gems, floor)
		s.rooms = append(s.rooms, room)
		s.floor |= room
	}
	s.start = smallState{pieces & s.floor, low, high}
}

// flood returns the floor that is connected to some squares.
func flood(squares, floor uint64) uint64 {
	for {
		wider := floor & (squares | squares<<1&notFirstColumn | squares>>1&notLastColumn | squares<<8 | squares>>8)
		if wider == squares {
			return squares
		}
		squares = wider
	}
}

// hasLoneGem reports whether a gem is alone of its colour in its room, where it can never vanish.
func (s *smallBoard) hasLoneGem(state smallState) bool {
	threes := state.low & state.high
	lone := 0
	for _, room := range s.rooms {
		lone |= single(room&threes) | single(room&state.low&^threes) | single(room&state.high&^threes)
	}
	return lone != 0
}

// single is 1 if a set has exactly one square, and otherwise 0.
func single(set uint64) int { return oneIf(set^(set-1) > set-1) }

// slot is the state's home in the table of a small search.
func (s smallState) slot() uint16 {
	hash := s.pieces*0x9e3779b97f4a7c15 + s.low*0xbf58476d1ce4e5b9 + s.high*0x94d049bb133111eb
	return uint16(hash >> (64 - smallSlotBits))
}

// differs compares every bit, with one branch where != would take three.
func (s *smallState) differs(other smallState) bool {
	return (s.pieces^other.pieces)|(s.low^other.low)|(s.high^other.high) != 0
}
