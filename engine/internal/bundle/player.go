package bundle

import (
	"cmp"
	"context"
	"time"

	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/puzzle"
)

// A Player plays the moves on one board at a time.
type Player struct {
	Pause func() // if not nil, is called before each bundle, and may block

	widest     *kernel.Kernel
	workspaces [kernel.MaxWidth + 1]*kernel.Workspace // by the kernel's width; made on first use
	layout     layout
	bundle     Bundle
}

// NewPlayer returns a player that has no board yet.
func NewPlayer(k *kernel.Kernel) *Player { return &Player{widest: k} }

// Start readies the player for a board's first few states, and returns the state of the board.
func (p *Player) Start(board puzzle.Grid) []uint64 {
	p.use(cmp.Or(p.widest.ForFew, p.widest), board)
	return p.layout.start[:p.layout.words]
}

// Widen changes to the widest kernel. A stored state is the same in every kernel.
func (p *Player) Widen() {
	if p.bundle.kernel != p.widest {
		p.use(p.widest, p.layout.board)
	}
}

func (p *Player) use(k *kernel.Kernel, board puzzle.Grid) {
	if p.workspaces[k.Width] == nil {
		p.workspaces[k.Width] = new(kernel.Workspace)
	}
	p.layout.reset(board, k.Width)
	p.bundle.kernel = k
	p.bundle.layout = &p.layout
	p.bundle.workspace = p.workspaces[k.Width]
}

// HelperWords is the memory that [Player.Helper] needs.
const HelperWords = len(kernel.Workspace{})

// Helper returns a player of the same board for another goroutine, which works in some zeroed memory.
func (p *Player) Helper(memory []uint64) *Player {
	p.layout.neighboursOn(puzzle.Horizontal)
	p.layout.neighboursOn(puzzle.Vertical)
	return &Player{bundle: Bundle{kernel: p.bundle.kernel, layout: &p.layout, workspace: (*kernel.Workspace)(memory)}}
}

// Lanes is the most moves in a bundle.
func (p *Player) Lanes() int { return p.bundle.lanes() }

// Play plays some links in one bundle. The links of each list make the same move.
func (p *Player) Play(states []uint64, lists [4][]puzzle.Link) *Bundle {
	b := &p.bundle
	b.reset()
	for _, links := range lists {
		if len(links) > 0 {
			b.add(links)
		}
	}
	b.move(states)
	return b
}

// Yield lets the player's owner pause it, and then returns ctx's error.
func (p *Player) Yield(ctx context.Context) error {
	if p.Pause != nil {
		p.Pause()
	}
	return Interrupted(ctx)
}

// Interrupted returns ctx's error.
func Interrupted(ctx context.Context) error {
	// While every core is searching, a context's timer can fire many milliseconds
	// late. Blocking frees this core to run it.
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) <= 0 {
		<-ctx.Done()
	}
	return ctx.Err()
}
