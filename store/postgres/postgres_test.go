package postgres_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/store/postgres"
	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/memotest"
	"github.com/fangems/fangems/test/kit/testserver"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, url string) store.Memo {
	_, err := postgres.Migrate(t.Context(), url)
	check(t, err)
	memo, err := postgres.Open(t.Context(), url)
	check(t, err)
	t.Cleanup(func() { _ = memo.Close() })
	return memo
}

func TestConformance(t *testing.T) {
	memotest.Run(t, func(t *testing.T) store.Memo { return open(t, testserver.NewDatabase(t)) })
}

// A puzzle is a row of the view, with -1 for a null number and "-" for null moves.
type puzzle struct {
	Key, Status, Moves string
	Length, MaxMoves   int
	Board              []string
}

func puzzleOf(e store.Entry) puzzle {
	p := puzzle{Key: e.Key.String(), Moves: "-", Length: -1, MaxMoves: -1, Board: strings.Split(e.Board.String(), "\n")}
	switch e.Result.Outcome {
	case engine.Solved:
		p.Status, p.Moves, p.Length = "solved", e.Result.Moves[0], len(e.Result.Moves[0])
	case engine.BeyondLimit:
		p.Status, p.MaxMoves = "beyond-limit", e.Result.Depth
	default:
		p.Status = "unsolvable"
	}
	return p
}

func TestTheViewShowsWhatWasSaved(t *testing.T) {
	url := testserver.NewDatabase(t)
	solver, err := engine.NewSolver(engine.Options{})
	check(t, err)
	boards := slices.Concat(boardtest.Boards(boardtest.Level, 300, 1), boardtest.Boards(boardtest.Wild(18, 34), 100, 1))
	// Its answer is so long that its length takes two bytes.
	text, err := os.ReadFile("../../examples/hardest/8x8.in")
	check(t, err)
	longest, err := corpus.NewReader(bytes.NewReader(text), corpus.ReadOptions{}).Next()
	check(t, err)
	rng := rand.New(rand.NewPCG(1, 0))
	var entries []store.Entry
	want, statuses := map[string]puzzle{}, map[string]bool{}
	for i, b := range append(boards, longest.Board) {
		c, limit := b.Canonical(), 1+rng.IntN(8)
		if _, settled := b.Inspect(); settled || want[c.Key.String()].Key != "" {
			continue
		}
		if i == len(boards) {
			limit = 0
		}
		result, err := solver.Search(t.Context(), c.Board, limit)
		check(t, err)
		entry := store.Entry{Key: c.Key, Board: c.Board, Result: result, Engine: engine.Version}
		entries = append(entries, entry)
		want[c.Key.String()] = puzzleOf(entry)
		statuses[puzzleOf(entry).Status] = true
	}
	_, err = open(t, url).Save(t.Context(), entries)
	check(t, err)

	conn, err := pgx.Connect(t.Context(), url)
	check(t, err)
	defer conn.Close(t.Context())
	rows, _ := conn.Query(t.Context(), `SELECT key, status, coalesce(moves, '-'), coalesce(length, -1), coalesce(max_moves, -1), board
		FROM puzzles WHERE uuid = key::uuid AND saved_at IS NOT NULL`)
	got, err := pgx.CollectRows(rows, pgx.RowToStructByPos[puzzle])
	check(t, err)
	if len(got) != len(want) || len(statuses) != 3 {
		t.Errorf("%d rows for %d puzzles, which are %v", len(got), len(want), statuses)
	}
	for _, p := range got {
		if diff := cmp.Diff(want[p.Key], p); diff != "" {
			t.Fatal(diff)
		}
	}
}
