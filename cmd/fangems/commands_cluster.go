package main

import "github.com/spf13/cobra"

func clusterCommands(a *app) []*cobra.Command {
	return []*cobra.Command{
		newMigrateCommand(a), newEnqueueCommand(a), newWorkerCommand(a), newCollectCommand(a), newStatusCommand(a),
		newCancelCommand(a), newRetryCommand(a), newDeleteCommand(a),
	}
}
