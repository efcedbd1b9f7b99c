package fangems_test

import (
	"context"
	"fmt"
	"log"

	"github.com/fangems/fangems"
	"github.com/fangems/fangems/engine"
)

func ExampleSolver_Analyze() {
	board, err := engine.NewBoard(
		"#######",
		"#1 @ 1#",
		"### ###",
		"#######",
	)
	if err != nil {
		log.Fatal(err)
	}
	solver, err := fangems.New(fangems.Options{})
	if err != nil {
		log.Fatal(err)
	}
	answer, err := solver.Analyze(context.Background(), board, fangems.AnalyzeOptions{Spare: true, Luck: true})
	if err != nil {
		log.Fatal(err)
	}
	figures := answer.Analysis
	fmt.Println(answer.Moves, "is one of", figures.Solutions, "shortest solutions")
	fmt.Println("moves left after D, L, R and U:", *figures.Next)
	fmt.Println(figures.Positions, "positions, of which", figures.Dead, "are dead")
	fmt.Println("spare:", figures.Spare)
	fmt.Println("cascade:", *figures.Cascade, "luck:", figures.Luck)
	// Output:
	// DL is one of 2 shortest solutions
	// moves left after D, L, R and U: [1 3 3 2]
	// 11 positions, of which 0 are dead
	// spare: [{2 1} {2 2} {2 4}]
	// cascade: 1 luck: 29/128
}
