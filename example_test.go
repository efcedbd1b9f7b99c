package fangems_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/fangems/fangems"
	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store/sqlite"
)

func ExampleSolver_Solve() {
	board, err := engine.NewBoard(
		"######",
		"#1 #2#",
		"#2  1#",
		"######",
	)
	if err != nil {
		log.Fatal(err)
	}
	solver, err := fangems.New(fangems.Options{MaxMoves: fangems.JudgeMaxMoves})
	if err != nil {
		log.Fatal(err)
	}
	answer, err := solver.Solve(context.Background(), board)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Status, answer.Moves)
	// Output: solved LUDL
}

// The second board is the first upside down, in other colours.
const boards = `3
4 6
######
#1 #2#
#2  1#
######

4 6
######
#3  2#
#2 #3#
######

3 5
#####
#1#1#
#####
`

func ExampleSolver_Stream() {
	solver, err := fangems.New(fangems.Options{MaxMoves: fangems.JudgeMaxMoves})
	if err != nil {
		log.Fatal(err)
	}
	cases := corpus.NewReader(strings.NewReader(boards), corpus.ReadOptions{})
	for answer, err := range solver.Stream(context.Background(), cases) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(answer.Number, answer.JudgeLine())
	}
	// Output:
	// 1 LUDL
	// 2 LDUL
	// 3 -1
}

func ExampleSolver_Stream_memo() {
	dir, err := os.MkdirTemp("", "fangems")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)

	ctx := context.Background()
	memo, err := sqlite.Open(ctx, filepath.Join(dir, "memo.db"))
	if err != nil {
		panic(err)
	}
	defer memo.Close()
	solver, err := fangems.New(fangems.Options{Memo: memo, OnMemoError: func(err error) { log.Print(err) }})
	if err != nil {
		panic(err)
	}
	for range 2 {
		var sources []corpus.Source
		for answer, err := range solver.Stream(ctx, corpus.NewReader(strings.NewReader(boards), corpus.ReadOptions{})) {
			if err != nil {
				panic(err)
			}
			sources = append(sources, answer.Source)
		}
		fmt.Println(sources)
	}
	// Output:
	// [search memo search]
	// [memo memo memo]
}
