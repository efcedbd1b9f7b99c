package engine_test

import (
	"context"
	"fmt"
	"log"

	"github.com/fangems/fangems/engine"
)

func ExampleSolver_Search() {
	board, err := engine.NewBoard(
		"#######",
		"#1  2 #",
		"# # @ #",
		"#2   1#",
		"#######")
	if err != nil {
		log.Fatal(err)
	}
	solver, err := engine.NewSolver(engine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := solver.Search(context.Background(), board, 18)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Outcome, result.Moves[0])
	// Output: solved RDLD
}
