package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// The annotations of a flag.
const (
	notASetting  = "fangems_not_a_setting"
	fromVariable = "fangems_from_variable"
)

func annotate(flag *pflag.Flag, annotation string) {
	if flag.Annotations == nil {
		flag.Annotations = map[string][]string{}
	}
	flag.Annotations[annotation] = nil
}

// commandLineOnly marks flags that say what one call does, such as which rows
// to delete, so that a stray variable cannot set them.
func commandLineOnly(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		annotate(flags.Lookup(name), notASetting)
	}
}

// variableFor names the variable that a flag reads, or "" if it reads none.
func variableFor(flag *pflag.Flag) string {
	if _, ok := flag.Annotations[notASetting]; ok || flag.Name == "help" || flag.Name == "version" {
		return ""
	}
	return "FANGEMS_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
}

// flagsFromEnvironment fills each flag that the command line neither set nor
// overrides. It runs after parsing, so a secret in a variable never shows in --help.
func flagsFromEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := variableFor(flag)
		value := os.Getenv(name)
		if err != nil || flag.Changed || value == "" || overridden(flags, flag.Name, value) {
			return
		}
		annotate(flag, fromVariable)
		if refusal := flags.Set(flag.Name, value); refusal != nil {
			err = fmt.Errorf("%s: %w", name, refusal)
		}
	})
	return err
}

// onCommandLine reports whether a flag was typed, whatever its variable holds.
// A variable may be meant for other commands.
func onCommandLine(cmd *cobra.Command, name string) bool { return wasTyped(cmd.Flags().Lookup(name)) }

func wasTyped(flag *pflag.Flag) bool {
	if flag == nil {
		return false
	}
	_, filled := flag.Annotations[fromVariable]
	return flag.Changed && !filled
}
