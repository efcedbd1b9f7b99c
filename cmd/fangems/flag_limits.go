package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/solve"
)

// flagLimits are the most that each flag takes, in every command that has it.
// They are for the numbers that decide how much is allocated; the others only
// bound the work, and take whatever fits in a [count].
var flagLimits = map[string]int64{
	"jobs":         solve.MaxJobs,
	"max-searches": 1024,
	"pack":         batch.MaxPack,
	"count":        100_000_000,
	"per-length":   100_000_000,
}

// stateLimits adds the limits to the help of a command and of those below it.
func stateLimits(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if most, ok := flagLimits[flag.Name]; ok {
			meaning, _, _ := strings.Cut(flag.Usage, " (default")
			flag.Usage = meaning + ", up to " + humanize.Comma(most) + strings.TrimPrefix(flag.Usage, meaning)
		}
	})
	for _, sub := range cmd.Commands() {
		stateLimits(sub)
	}
}

// checkLimits fails for a flag that is past its limit.
func checkLimits(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(flag *pflag.Flag) {
		most, limited := flagLimits[flag.Name]
		n, _ := strconv.ParseInt(flag.Value.String(), 10, 64) // a word such as auto is within any limit
		if limited && n > most {
			err = fmt.Errorf("%s: %s is too many: the most is %s", origin(flag), humanize.Comma(n), humanize.Comma(most))
		}
	})
	return err
}
