package main

import "github.com/spf13/cobra"

func setterCommands(a *app) []*cobra.Command {
	return []*cobra.Command{newCheckCommand(a), newGenerateCommand(a), newShowCommand(a)}
}
