package stress

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
)

// asSolver, with the name of a mistake after it, makes the test binary a solution that has that mistake.
const asSolver = "as-solver"

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == asSolver {
		solver{mistake: os.Args[2]}.run()
		os.Exit(0)
	}
	// The race detector would hold each of those for a second as it exits.
	_ = os.Setenv("GORACE", os.Getenv("GORACE")+" atexit_sleep_ms=0")
	os.Exit(m.Run())
}

// A solver is a contestant's program, which shares no code with the engine.
type solver struct {
	mistake string
	width   int
}

func (s solver) run() {
	lines := bufio.NewScanner(os.Stdin)
	next := func() string {
		lines.Scan()
		return lines.Text()
	}
	var boards, height int
	_, _ = fmt.Sscan(next(), &boards)
	for range boards {
		size := next()
		for size == "" {
			size = next()
		}
		if _, err := fmt.Sscan(size, &height, &s.width); err != nil {
			panic(err)
		}
		var squares strings.Builder
		for range height {
			squares.WriteString(next())
		}
		if s.mistake != "blank line" {
			next()
		}
		fmt.Println(s.answer(squares.String()))
	}
}

func (s solver) answer(start string) string {
	order, limit := "DLRU", 18
	switch s.mistake {
	case "another tie-break":
		order = "DLUR"
	case "17 moves":
		limit = 17
	}
	steps := map[rune]int{'D': s.width, 'L': -1, 'R': 1, 'U': -s.width}
	paths := map[string]string{start: ""}
	for queue := []string{start}; len(queue) > 0 && len(paths[queue[0]]) < limit; queue = queue[1:] {
		for _, move := range order {
			after := s.play([]byte(queue[0]), steps[move])
			path := paths[queue[0]] + string(move)
			if !strings.ContainsAny(after, "123") {
				return path
			}
			if _, seen := paths[after]; !seen {
				paths[after] = path
				queue = append(queue, after)
			}
		}
	}
	return "-1"
}

var mostRounds = map[string]int{"1 round": 1, "3 rounds": 3, "4 rounds": 4}

func (s solver) play(squares []byte, step int) string {
	for round := 1; ; round++ {
		for advance(squares, step) {
			if s.mistake == "vanish in flight" {
				s.vanish(squares)
			}
		}
		if !s.vanish(squares) || round == mostRounds[s.mistake] {
			return string(squares)
		}
	}
}

// advance moves every piece that is free by one square.
func advance(squares []byte, step int) (moved bool) {
	for at := range squares {
		if step > 0 {
			at = len(squares) - 1 - at
		}
		if piece := squares[at]; piece != '#' && piece != ' ' && squares[at+step] == ' ' {
			squares[at], squares[at+step] = ' ', piece
			moved = true
		}
	}
	return moved
}

func (s solver) vanish(squares []byte) (some bool) {
	before := bytes.Clone(squares)
	for at, gem := range before {
		if '1' <= gem && gem <= '3' && (before[at-1] == gem || before[at+1] == gem || before[at-s.width] == gem || before[at+s.width] == gem) {
			squares[at] = ' '
			some = true
		}
	}
	return some
}
