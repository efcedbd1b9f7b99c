package main

import "github.com/spf13/cobra"

func localCommands(a *app) []*cobra.Command {
	return []*cobra.Command{newSolveCommand(a), newMemoCommand(a)}
}
