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
	workspaces [kernel.MaxWidth + 1]*[2]kernel.Workspace // by the kernel's width; made on first use
	layout     layout
	bundles    [2]Bundle // the second makes the opposite moves from the states of the first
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
	if p.bundles[0].kernel != p.widest {
		p.use(p.widest, p.layout.board)
	}
}

func (p *Player) use(k *kernel.Kernel, board puzzle.Grid) {
	if p.workspaces[k.Width] == nil {
		p.workspaces[k.Width] = new([2]kernel.Workspace)
	}
	p.layout.reset(board, k.Width)
	for i := range p.bundles {
		p.bundles[i].kernel = k
		p.bundles[i].layout = &p.layout
		p.bundles[i].workspace = &p.workspaces[k.Width][i]
	}
}

// HelperWords is the memory that [Player.Helper] needs.
const HelperWords = 2 * len(kernel.Workspace{})

// Helper returns a player of the same board for another goroutine, which works in some zeroed memory.
func (p *Player) Helper(memory []uint64) *Player {
	// The two share the layout, so its lists must all be made.
	for _, a := range [...]puzzle.Axis{puzzle.Horizontal, puzzle.Vertical} {
		p.layout.withinOneMove(a)
		p.layout.withinTwoMoves(a)
	}
	helper := new(Player)
	for i := range helper.bundles {
		workspace := (*kernel.Workspace)(memory[i*len(kernel.Workspace{}):])
		helper.bundles[i] = Bundle{kernel: p.bundles[i].kernel, layout: &p.layout, workspace: workspace}
	}
	return helper
}

// Lanes is the most moves in a bundle.
func (p *Player) Lanes() int { return p.bundles[0].lanes() }

// Play plays some links in one bundle. The links of each list make the same move.
func (p *Player) Play(states []uint64, lists [4][]puzzle.Link) *Bundle {
	b := &p.bundles[0]
	b.reset()
	for _, links := range lists {
		b.add(links)
	}
	b.load(states)
	b.move()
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
