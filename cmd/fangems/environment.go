package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// conflicts are the settings that do not go together, in every command that has
// both. A setting is a flag that is in use, or one with a certain value. When
// one is typed, the other's variable is set aside.
var conflicts = [][2]string{
	{"cache", "cluster"},
	{"cache", "no-cache"},
	{"cluster", "batches"},
	{"cluster", "no-cache"},
	{"output", "out-dir"},
	{"format=judge", "fields"},
	{"log-level", "quiet"},
	{"count", "per-length"},
	{"size", "template"},
	{"unsolvable", "cascade"},
	{"unsolvable", "hardest"},
	{"unsolvable", "moves"},
	{"unsolvable", "per-length"},
	{"unsolvable", "unique"},
	{"strict=false", "exact"},
	{"loose", "exact"},
}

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
// conflicts with. It runs after parsing, so a secret in a variable never shows in --help.
func flagsFromEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := variableFor(flag)
		value := os.Getenv(name)
		if err != nil || flag.Changed || value == "" || setAside(flags, flag, value) {
			return
		}
		annotate(flag, fromVariable)
		if refusal := flags.Set(flag.Name, value); refusal != nil {
			err = fmt.Errorf("%s: %w", name, refusal)
		}
	})
	return err
}

// setAside reports whether a typed flag conflicts with the value of another's variable.
func setAside(flags *pflag.FlagSet, flag *pflag.Flag, value string) (found bool) {
	variable := settingsOf(flag, value)
	flags.Visit(func(other *pflag.Flag) {
		typed := settingsOf(other, other.Value.String())
		found = found || wasTyped(other) && slices.ContainsFunc(conflicts, func(pair [2]string) bool {
			return variable[pair[0]] && typed[pair[1]] || variable[pair[1]] && typed[pair[0]]
		})
	})
	return found
}

// settingsOf returns the names in [conflicts] that a flag with some value goes by.
func settingsOf(flag *pflag.Flag, value string) map[string]bool {
	inUse := value != ""
	if flag.Value.Type() == "bool" {
		inUse, _ = strconv.ParseBool(value) // a bad value is refused when it is set
		value = strconv.FormatBool(inUse)
	}
	return map[string]bool{flag.Name: inUse, flag.Name + "=" + strings.ToLower(value): true}
}

// origin names a flag as the user set it.
func origin(flag *pflag.Flag) string {
	if wasTyped(flag) {
		return "--" + flag.Name
	}
	return variableFor(flag)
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
