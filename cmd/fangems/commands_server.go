package main

import "github.com/spf13/cobra"

func serverCommands(a *app) []*cobra.Command { return []*cobra.Command{newServeCommand(a)} }
