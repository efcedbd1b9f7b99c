package main

import "github.com/spf13/cobra"

func setterCommands(*app) []*cobra.Command { return nil }
