package puzzle

// The moves, in alphabetical order.
const (
	Down = iota
	Left
	Right
	Up
)

// Letters spells the moves.
const Letters = "DLRU"

// MoveCodes holds one more than each letter's move, and 0 for any other byte.
var MoveCodes = [256]byte{'D': 1, 'L': 2, 'R': 3, 'U': 4}

// Orientations is the number of a board's rotations and reflections.
const Orientations = 8

// Turned spells, for each orientation, what the moves become when their board takes it.
var Turned = [Orientations]string{"DLRU", "DRLU", "ULRD", "URLD", "RUDL", "RDUL", "LUDR", "LDUR"}

// Opposite is the move the other way.
func Opposite(move int) int { return 3 - move }

// An Axis is a pair of opposite moves.
type Axis int

// The axes.
const (
	Horizontal Axis = iota
	Vertical
)

// Axes has the axis of each move.
var Axes = [4]Axis{Down: Vertical, Left: Horizontal, Right: Horizontal, Up: Vertical}

// Forward is the move towards the first square of each line of the axis.
func (a Axis) Forward() int { return [...]int{Horizontal: Left, Vertical: Up}[a] }

// Other is the axis at right angles.
func (a Axis) Other() Axis { return 1 - a }

// Moves are the two moves of the axis.
func (a Axis) Moves() MoveSet { return 1<<a.Forward() | 1<<Opposite(a.Forward()) }

// A Link is a state's number and a move from it.
type Link uint32

// MaxStates keeps a state's number within a link.
const MaxStates = 1<<30 - 1

// NewLink joins a state's number and a move.
func NewLink(state uint32, move int) Link { return Link(state<<2 | uint32(move)) }

// State is where the link starts.
func (l Link) State() uint32 { return uint32(l >> 2) }

// Move is the move that it makes.
func (l Link) Move() int { return int(l & 3) }
