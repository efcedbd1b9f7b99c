package generate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/levels/analyze"
	"github.com/fangems/fangems/internal/levels/generate"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/test/kit/boardtest"
)

func tiny() generate.Shape { return generate.Shape{Height: *span(5, 6), Width: *span(6, 6)} }

func explore(t *testing.T, b engine.Board) *boardtest.Plain {
	t.Helper()
	plain, ok := boardtest.Explore(b, 1_000_000)
	if !ok {
		t.Fatalf("too large to explore:\n%v", b)
	}
	return plain
}

func isUnique(t *testing.T, b engine.Board) bool { return explore(t, b).Solutions().String() == "1" }

// isMinimal takes the zero Board for no template.
func isMinimal(t *testing.T, b, template engine.Board) bool {
	answer, _ := explore(t, b).Answer()
	return !slices.ContainsFunc(analyze.Removable(b), func(at engine.Point) bool {
		if template != (engine.Board{}) && template.At(at) == engine.Wall {
			return false
		}
		without, _ := explore(t, analyze.Without(b, at)).Answer()
		return without == answer
	})
}

func boardsOf(set []corpus.Answer) (boards []engine.Board) {
	for _, a := range set {
		boards = append(boards, a.Board)
	}
	return boards
}

// eachGemHasAPartner reports whether each gem shares its room with another of its colour.
func eachGemHasAPartner(b engine.Board) bool {
	rows := b.Rows()
	for r, row := range rows {
		for c, gem := range row {
			if !strings.ContainsRune("123", gem) {
				continue
			}
			room, partners := []engine.Point{{Row: r, Column: c}}, 0
			for i := 0; i < len(room); i++ {
				for _, d := range []engine.Point{{Row: 1}, {Row: -1}, {Column: 1}, {Column: -1}} {
					p := engine.Point{Row: room[i].Row + d.Row, Column: room[i].Column + d.Column}
					if b.At(p) != engine.Wall && !slices.Contains(room, p) {
						room = append(room, p)
						partners += strings.Count(string(b.At(p)), string(gem))
					}
				}
			}
			if partners == 0 {
				return false
			}
		}
	}
	return true
}

// A filter must keep exactly those boards of the unfiltered set that the plain rules pick.
func TestFiltersAgreeWithThePlainRules(t *testing.T) {
	t.Parallel()
	all := boardsOf(mustRun(t, solve.PoolConfig{}, generate.Request{Shape: tiny(), Count: 400}))
	for name, filter := range map[string]struct {
		request generate.Request
		keeps   func(engine.Board) bool
	}{
		"unique":     {generate.Request{Unique: true}, func(b engine.Board) bool { return isUnique(t, b) }},
		"minimal":    {generate.Request{Minimal: true}, func(b engine.Board) bool { return isMinimal(t, b, engine.Board{}) }},
		"unsolvable": {generate.Request{Unsolvable: true}, func(b engine.Board) bool { return explore(t, b).Distance[0] < 0 && eachGemHasAPartner(b) }},
	} {
		want := slices.DeleteFunc(slices.Clone(all), func(b engine.Board) bool { return !filter.keeps(b) })
		if len(want) < 10 || len(want) > len(all)-10 {
			t.Fatalf("%s picks %d of %d", name, len(want), len(all))
		}
		filter.request.Shape = tiny()
		filter.request.Count = len(want)
		if got := boardsOf(mustRun(t, solve.PoolConfig{}, filter.request)); !slices.Equal(got, want) {
			t.Errorf("%s keeps other boards than the plain rules", name)
		}
	}
}

var templates = []engine.Board{
	boardtest.Must("#######", "#  #  #", "#     #", "# 1 # #", "#######"),
	boardtest.Must("######", "##   #", "#    #", "#  # #", "#   ##", "######"),
	boardtest.Must("#######", "### ###", "#     #", "#     #", "### ###", "#######"),
}

func wallsOf(b engine.Board) string {
	return strings.NewReplacer("1", " ", "2", " ", "3", " ", "@", " ").Replace(b.String())
}

func TestTemplatesTakeTurns(t *testing.T) {
	t.Parallel()
	shape := small()
	shape.Templates = templates
	for _, effort := range []int{0, 200} {
		set := mustRun(t, solve.PoolConfig{}, generate.Request{Shape: shape, Count: 14, Moves: span(3, 18), Unique: true, Minimal: true, Effort: effort})
		for i, a := range set {
			template := templates[i%len(templates)]
			if wallsOf(a.Board) != wallsOf(template) || !isUnique(t, a.Board) || !isMinimal(t, a.Board, template) {
				t.Fatalf("with effort %d, board %d is\n%v", effort, i+1, a.Board)
			}
		}
	}
}

func TestSortKeepsTheSet(t *testing.T) {
	t.Parallel()
	request := generate.Request{Shape: small(), Count: 200, Answers: true, MaxMoves: 8}
	want := mustRun(t, solve.PoolConfig{}, request)
	request.Answers = false
	request.Sort = true
	got := mustRun(t, solve.PoolConfig{}, request)
	var sorted []corpus.Answer
	for _, length := range []int{1, 2, 3, 4, 5, 6, 7, 8, 0} {
		for _, a := range want {
			if len(a.Moves) == length {
				a.Number = len(sorted) + 1
				sorted = append(sorted, a)
			}
		}
	}
	if !slices.Equal(got, sorted) {
		t.Error("the sorted set is not the set, sorted")
	}
}

func TestHardestKeepsTheOtherFlags(t *testing.T) {
	t.Parallel()
	shape := generate.Shape{Height: *span(6, 6), Width: *span(7, 7), Walls: span(3, 5), Gems: span(5, 6), Colours: span(2, 2), Flyers: span(1, 1)}
	request := generate.Request{Shape: shape, Count: 4, Effort: 600, Unique: true, Minimal: true}
	set := mustRun(t, solve.PoolConfig{Jobs: 1}, request)
	for _, a := range set {
		b, count := a.Board, func(piece string) int { return strings.Count(a.Board.String(), piece) }
		walls := count("#") - 2*(b.Height()+b.Width()-2)
		moves, _ := explore(t, b).Answer()
		if _, touching := b.Touching(); touching || walls < 3 || walls > 5 || b.Gems() < 5 || b.Gems() > 6 || count("@") != 1 ||
			min(count("1"), 1)+min(count("2"), 1)+min(count("3"), 1) != 2 ||
			a.Moves != moves || len(moves) < 12 || !isUnique(t, b) || !isMinimal(t, b, engine.Board{}) {
			t.Errorf("%s on\n%v", a.Moves, b)
		}
	}
	for _, kernel := range engine.Kernels() {
		if !slices.Equal(mustRun(t, solve.PoolConfig{Jobs: 3, Kernel: kernel}, request), set) {
			t.Errorf("%s made another set", kernel)
		}
	}
}

func TestHardestFillsEachLength(t *testing.T) {
	t.Parallel()
	var lengths []int
	for _, a := range mustRun(t, solve.PoolConfig{}, generate.Request{Shape: small(), Moves: span(19, 21), PerLength: 2, Effort: 2000, Sort: true}) {
		lengths = append(lengths, len(a.Moves))
	}
	if !slices.Equal(lengths, []int{19, 19, 20, 20, 21, 21}) {
		t.Errorf("the lengths are %v", lengths)
	}
}

func TestCascadeIsInItsRange(t *testing.T) {
	t.Parallel()
	long := generate.Shape{Height: *span(8, 8), Width: *span(8, 8), Cascade: span(6, 6)}
	short, climbed := small(), small()
	short.Cascade, climbed.Cascade = span(1, 2), span(3, 3)
	for _, request := range []generate.Request{{Shape: long, Count: 1}, {Shape: short, Count: 20}, {Shape: climbed, Count: 2, Effort: 200}} {
		request.MaxMoves = 18
		for _, a := range mustRun(t, solve.PoolConfig{Jobs: 1}, request) {
			_, touching := a.Board.Touching()
			if rounds := analyze.Cascade(a.Board, a.Moves); touching || rounds < request.Cascade.Min || rounds > request.Cascade.Max {
				t.Errorf("%s has %d rounds, not %v, on\n%v", a.Moves, rounds, request.Cascade, a.Board)
			}
		}
	}
}
