package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const notASetting = "fangems_not_a_setting"

// commandLineOnly marks flags that say what one call does, such as which rows
// to delete, so that a stray variable cannot set them.
func commandLineOnly(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		flag := flags.Lookup(name)
		if flag.Annotations == nil {
			flag.Annotations = map[string][]string{}
		}
		flag.Annotations[notASetting] = nil
	}
}

// variableFor names the variable that a flag reads, or "" if it reads none.
func variableFor(flag *pflag.Flag) string {
	if _, ok := flag.Annotations[notASetting]; ok || flag.Name == "help" || flag.Name == "version" {
		return ""
	}
	return "FANGEMS_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
}

// flagsFromEnvironment fills each flag that the command line left unset. It
// runs after parsing, so a secret in a variable never shows in --help.
func flagsFromEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := variableFor(flag)
		value := os.Getenv(name)
		if err != nil || flag.Changed || value == "" {
			return
		}
		if refusal := flags.Set(flag.Name, value); refusal != nil {
			err = fmt.Errorf("%s: %w", name, refusal)
		}
	})
	return err
}

// onCommandLine reports whether a flag was given, and not by its variable,
// which may be meant for other commands.
func onCommandLine(cmd *cobra.Command, name string) bool {
	flag := cmd.Flags().Lookup(name)
	return flag != nil && flag.Changed && os.Getenv(variableFor(flag)) == ""
}
